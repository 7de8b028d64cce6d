import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** A Battleship player. protocol.md describes the messages. Needs Java 8 or later. */
public class Bot {
    private static final Random RANDOM = new Random();

    static class Position {
        /** '.' is water and '#' a ship. The enemy's shots are marked as below. */
        final List<String> own = new ArrayList<>();
        /** '.' is unknown, 'o' a miss, 'x' a hit and '*' a sunk ship. */
        final List<String> enemy = new ArrayList<>();
        /** The sizes of each side's ships. */
        final List<Integer> fleet = new ArrayList<>();
    }

    // To show your thinking in the visualizer: System.err.println("@mark 4 7 why")
    // protocol.md also has @heat, for a number in every cell, and @value, for a chart.

    /** IMPROVE ME: return the row and the column to fire at, counted from 1. */
    static int[] choose(Position position) {
        List<String> enemy = position.enemy;
        List<int[]> unknown = new ArrayList<>();
        for (int row = 0; row < enemy.size(); row++) {
            for (int column = 0; column < enemy.get(row).length(); column++) {
                if (enemy.get(row).charAt(column) == '.') {
                    unknown.add(new int[] {row + 1, column + 1});
                }
            }
        }
        return unknown.get(RANDOM.nextInt(unknown.size()));
    }

    public static void main(String[] args) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        Position position = new Position();
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            String[] words = line.split(" ");
            if (words[0].equals("seed")) {
                RANDOM.setSeed(Long.parseLong(words[1]));
            } else if (words[0].equals("fleet")) {
                for (int ship = 1; ship < words.length; ship++) {
                    position.fleet.add(Integer.parseInt(words[ship]));
                }
            } else if (words[0].equals("own") || words[0].equals("enemy")) {
                List<String> board = words[0].equals("own") ? position.own : position.enemy;
                board.clear();
                while (board.size() < Integer.parseInt(words[1])) {
                    board.add(input.readLine());
                }
            } else if (line.startsWith("go place")) {
                System.out.println("random"); // The referee places the whole fleet.
            } else if (line.startsWith("go fire")) {
                int[] shot = choose(position);
                System.out.println(shot[0] + " " + shot[1]);
            }
            // Only replies go to stdout. To debug, use System.err.
            System.out.flush();
        }
    }
}
