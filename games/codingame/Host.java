import java.io.File;
import java.io.FilterInputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;

/**
 * Runs a referee's games one after another on stdin and stdout, so that Java starts only once. The arguments are the
 * referee's class path.
 *
 * <p>Each game loads the referee's classes anew, because referees keep state in static fields.
 */
public final class Host {
    private static final String MAIN_CLASS = "com.codingame.gameengine.core.RefereeMain";
    private static final int START_SIGNAL = 1;
    /** These libraries keep nothing of a game, and loading them takes most of the time, so games share them. */
    private static final String[] LIBRARIES = {"com.google.", "javax.inject.", "jakarta.inject.", "org.aopalliance.", "org.apache."};

    private Host() {}

    public static void main(String[] classPath) throws Exception {
        URL[] urls = new URL[classPath.length];
        for (int place = 0; place < urls.length; place++) {
            urls[place] = new File(classPath[place]).toURI().toURL();
        }
        ClassLoader libraries = new URLClassLoader(urls, ClassLoader.getPlatformClassLoader());
        InputStream in = new FilterInputStream(System.in) {
            @Override
            public void close() {}
        };
        PrintStream out = new PrintStream(System.out, true, "UTF-8");
        // Whatever the referee prints for its author must not be taken for the protocol.
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        while (true) {
            out.println("[[READY] 0]");
            // A referee that has finished leaves its last command unread.
            for (int next = 0; next != START_SIGNAL; next = in.read()) {
                if (next < 0) {
                    return;
                }
            }
            try (URLClassLoader loader = new GameLoader(urls, libraries)) {
                Thread.currentThread().setContextClassLoader(loader);
                loader.loadClass(MAIN_CLASS).getMethod("start", InputStream.class, PrintStream.class).invoke(null, in, out);
            } catch (InvocationTargetException failure) {
                tell(out, failure.getCause());
            } catch (ReflectiveOperationException | LinkageError failure) {
                tell(out, failure);
                return;
            }
        }
    }

    private static void tell(PrintStream out, Throwable failure) {
        out.println("[[FAIL] 1]");
        out.println(failure.toString().replaceAll("\\s+", " "));
    }

    private static final class GameLoader extends URLClassLoader {
        private final ClassLoader libraries;

        GameLoader(URL[] urls, ClassLoader libraries) {
            super(urls, ClassLoader.getPlatformClassLoader());
            this.libraries = libraries;
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            for (String prefix : LIBRARIES) {
                if (name.startsWith(prefix)) {
                    return libraries.loadClass(name);
                }
            }
            return super.loadClass(name, resolve);
        }
    }
}
