import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** A Reversi player. protocol.md describes the messages. Needs Java 8 or later. */
public class Bot {
    private static final int[][] DIRECTIONS = {{1, 0}, {1, -1}, {0, -1}, {-1, 0}, {-1, 1}, {0, 1}};

    /** A cell. The third coordinate is -q - r. */
    static class Hex {
        final int q;
        final int r;

        Hex(int q, int r) {
            this.q = q;
            this.r = r;
        }

        @Override
        public String toString() {
            return q + " " + r + " " + (-q - r);
        }
    }

    static class Position {
        final int radius;
        final char[][] cells;
        /** 'O' or 'X': the player whose turn it is. */
        char mover;

        /** Makes a position from the rows of the board, as the referee writes them. */
        Position(List<String> rows, char mover) {
            this.radius = rows.size() / 2;
            this.cells = new char[rows.size()][rows.size()];
            this.mover = mover;
            for (int row = 0; row < rows.size(); row++) {
                String symbols = rows.get(row).replace(" ", "");
                symbols.getChars(0, symbols.length(), cells[row], Math.max(0, radius - row));
            }
        }

        Position(Position original) {
            this.radius = original.radius;
            this.cells = Arrays.stream(original.cells).map(char[]::clone).toArray(char[][]::new);
            this.mover = original.mover;
        }

        /** 'O', 'X', '_' for an empty cell, or 0 off the board. */
        char at(int q, int r) {
            return Math.abs(q) > radius || Math.abs(r) > radius ? 0 : cells[r + radius][q + radius];
        }
    }

    // To show your thinking in the visualizer: System.err.println("@mark 1 -2 1 why")
    // protocol.md also has @heat, for a number in every cell, and @value, for a chart.

    /** IMPROVE ME: return one of the legal moves. To look ahead, use legal, play and result. */
    static Hex choose(Position position) {
        return Collections.max(legal(position), Comparator.comparingInt(move -> flips(position, move).size()));
    }

    static char other(char player) {
        return player == 'O' ? 'X' : 'O';
    }

    /** The discs that a move on an empty cell would flip. */
    static List<Hex> flips(Position position, Hex move) {
        List<Hex> flipped = new ArrayList<>();
        for (int[] step : DIRECTIONS) {
            List<Hex> run = new ArrayList<>();
            Hex at = new Hex(move.q + step[0], move.r + step[1]);
            while (position.at(at.q, at.r) == other(position.mover)) {
                run.add(at);
                at = new Hex(at.q + step[0], at.r + step[1]);
            }
            if (position.at(at.q, at.r) == position.mover) {
                flipped.addAll(run);
            }
        }
        return flipped;
    }

    /** The mover's moves. There is at least one, unless the game is over. */
    static List<Hex> legal(Position position) {
        List<Hex> moves = new ArrayList<>();
        for (int r = -position.radius; r <= position.radius; r++) {
            for (int q = -position.radius; q <= position.radius; q++) {
                if (position.at(q, r) == '_' && !flips(position, new Hex(q, r)).isEmpty()) {
                    moves.add(new Hex(q, r));
                }
            }
        }
        return moves;
    }

    /** The position after a legal move. If the other player has no move there, the mover goes again. */
    static Position play(Position position, Hex move) {
        Position after = new Position(position);
        List<Hex> taken = flips(position, move);
        taken.add(move);
        for (Hex hex : taken) {
            after.cells[hex.r + after.radius][hex.q + after.radius] = position.mover;
        }
        after.mover = other(position.mover);
        if (legal(after).isEmpty()) {
            after.mover = position.mover;
        }
        return after;
    }

    /** By how many discs a player has won. It is negative for a loss, and null until the game is over. */
    static Integer result(Position position, char player) {
        int lead = 0;
        for (char[] row : position.cells) {
            for (char cell : row) {
                lead += (cell == player ? 1 : 0) - (cell == other(player) ? 1 : 0);
            }
        }
        return legal(position).isEmpty() ? lead : null;
    }

    public static void main(String[] args) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        List<String> rows = new ArrayList<>();
        char mine = 'O';
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            String[] words = line.split(" ");
            if (words[0].equals("symbols")) {
                mine = words[1].charAt(0);
            } else if (words[0].equals("board")) {
                rows.clear();
                while (rows.size() < Integer.parseInt(words[1])) {
                    rows.add(input.readLine());
                }
            } else if (words[0].equals("go")) {
                // Only replies go to stdout. To debug, use System.err.
                System.out.println(choose(new Position(rows, mine)));
                System.out.flush();
            }
        }
    }
}
