import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A ByteBattles player. protocol.md describes the messages. Needs Java 8 or later. */
public class Bot {
    enum Direction {
        UP("up", -1, 0), DOWN("down", 1, 0), LEFT("left", 0, -1), RIGHT("right", 0, 1);

        final String word;
        final int down;
        final int right;

        Direction(String word, int down, int right) {
            this.word = word;
            this.down = down;
            this.right = right;
        }
    }

    static class Link {
        final char name;
        final String identity; // "D1" to "V4", or "?" for a hidden enemy link.
        final int row;
        final int column;
        final int step;
        final boolean isRevealed;

        /** From the words of a "link" line. */
        Link(String[] words) {
            name = words[1].charAt(0);
            identity = words[2];
            row = Integer.parseInt(words[3]);
            column = Integer.parseInt(words[4]);
            step = Integer.parseInt(words[5]);
            isRevealed = words[6].equals("revealed");
        }
    }

    static class Move {
        final Link link;
        final Direction direction;

        Move(Link link, Direction direction) {
            this.link = link;
            this.direction = direction;
        }
    }

    static class Position {
        /** DOWN for player 1, and UP for player 2. */
        final Direction forward;
        final List<String> board = new ArrayList<>();
        /** Your links that are still on the board. */
        final List<Link> mine = new ArrayList<>();
        final List<Link> theirs = new ArrayList<>();
        /** How many you have downloaded, and then the enemy. */
        int[] data;
        int[] viruses;
        /** The letter of each card that is ready, by its number. */
        final Map<Integer, Character> cards = new TreeMap<>();
        /** The letters of the cards that the enemy has played. */
        String enemyPlayed;
        boolean mayPlayCard;

        Position(Direction forward) {
            this.forward = forward;
        }
    }

    // To show your thinking in the visualizer: System.err.println("@mark 3 4 why")
    // protocol.md also has @heat, for a number in every cell, and @value, for a chart.

    /** IMPROVE ME: return a reply. This runs its data forward, and plays no card. */
    static String choose(Position position) {
        Move best = Collections.max(legalMoves(position), Comparator.comparingInt(
                move -> (move.direction == position.forward ? 2 : 0) + (move.link.identity.startsWith("D") ? 1 : 0)));
        return "move " + best.link.name + " " + best.direction.word;
    }

    static List<Move> legalMoves(Position position) {
        List<Link> mine = position.mine;
        Direction forward = position.forward;
        int home = forward == Direction.DOWN ? 0 : 7;
        List<Move> legal = new ArrayList<>();
        for (Link link : mine) {
            for (Direction direction : Direction.values()) {
                int row = link.row + direction.down * link.step;
                int column = link.column + direction.right * link.step;
                boolean allowed = direction == forward; // The only way off the board.
                if (row >= 0 && row < 8 && column >= 0 && column < 8) {
                    char cell = position.board.get(row).charAt(column);
                    boolean ownPort = cell == 'S' && row == home;
                    allowed = cell != 'X' && !ownPort && mine.stream().noneMatch(own -> own.name == cell);
                }
                if (allowed) {
                    legal.add(new Move(link, direction));
                }
            }
        }
        return legal;
    }

    public static void main(String[] args) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        Position position = new Position(Direction.DOWN);
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            String[] words = line.split(" ");
            if (words[0].equals("seat")) {
                position = new Position(words[1].equals("1") ? Direction.DOWN : Direction.UP);
            } else if (words[0].equals("score")) {
                position.data = new int[] {Integer.parseInt(words[1]), Integer.parseInt(words[2])};
            } else if (words[0].equals("viruses")) {
                position.viruses = new int[] {Integer.parseInt(words[1]), Integer.parseInt(words[2])};
            } else if (words[0].equals("link") && !words[3].equals("-1")) {
                Link link = new Link(words);
                boolean isMine = Character.isLowerCase(link.name) == (position.forward == Direction.DOWN);
                (isMine ? position.mine : position.theirs).add(link);
            } else if (words[0].equals("card") && words[3].equals("ready")) {
                position.cards.put(Integer.parseInt(words[1]), words[2].charAt(0));
            } else if (words[0].equals("enemy-cards")) {
                position.enemyPlayed = words[2].replace("-", "");
            } else if (words[0].equals("board")) {
                while (position.board.size() < Integer.parseInt(words[1])) {
                    position.board.add(input.readLine());
                }
            } else if (line.startsWith("go links")) {
                System.out.println("random");
            } else if (line.startsWith("go cards")) {
                System.out.println("LFDSP");
            } else if (words[0].equals("go")) {
                position.mayPlayCard = words[1].equals("turn");
                System.out.println(choose(position));
                position = new Position(position.forward); // Each prompt has the whole position.
            }
            // Only replies go to stdout. To debug, use System.err.
            System.out.flush();
        }
    }
}
