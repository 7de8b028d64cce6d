import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

// Tests the bot's legal, play and result against the referee's own games. To run it:
//
// referee positions reversi --games 20 > positions.jsonl
// javac TestRules.java && java TestRules
public class TestRules {
    private static int count;

    static void check(boolean holds, String problem) {
        if (!holds) {
            throw new AssertionError("line " + count + ": " + problem);
        }
    }

    /** Returns the JSON text that follows the first field with this name. */
    static String field(String json, String name) {
        return json.split("\"" + name + "\":", 2)[1];
    }

    /** Returns the items of a field that is a list. */
    static List<String> list(String json, String name) {
        return Arrays.asList(field(json, name).substring(1).split("]")[0].replace("\"", "").split(","));
    }

    public static void main(String[] args) throws IOException {
        for (String line : Files.readAllLines(Paths.get("positions.jsonl"))) {
            count++;
            if (field(line, "reply").startsWith("\"pass")) {
                continue; // The bot's play has no pass by choice.
            }
            char mover = field(line, "seat").startsWith("1") ? 'O' : 'X';
            Bot.Position position = new Bot.Position(list(line, "board"), mover);
            List<Bot.Hex> moves = Bot.legal(position);
            check(moves.toString().equals(list(line, "legal").toString()), "legal is wrong");

            String reply = field(line, "reply").split("\"")[1];
            Bot.Position after = Bot.play(position, moves.get(list(line, "legal").indexOf(reply)));
            String next = field(line, "next_view");
            check(Arrays.deepEquals(after.cells, new Bot.Position(list(next, "board"), mover).cells), "play is wrong");

            List<String> score = list(next, "score");
            int lead = Integer.parseInt(score.get(0)) - Integer.parseInt(score.get(1));
            boolean endsGame = field(line, "ends_game").startsWith("true");
            check(Objects.equals(Bot.result(after, mover), endsGame ? lead : null), "result is wrong");
        }
        check(count > 0, "positions.jsonl is empty");
        System.out.println("All " + count + " positions agree.");
    }
}
