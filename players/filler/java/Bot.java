import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** A Filler player for both dialects. protocol.md describes the messages. Needs Java 8 or later. */
public class Bot {
    private static final BufferedReader INPUT = new BufferedReader(new InputStreamReader(System.in));

    /** Row and column, from 0. */
    static class Cell {
        final int row;
        final int column;

        Cell(int row, int column) {
            this.row = row;
            this.column = column;
        }
    }

    static class Position {
        /** '.' is an empty cell. A cell that is neither player's is a wall. */
        String[] board;
        /** Every cell but '.' is solid. */
        String[] piece;
        /** The symbols of your cells. */
        String mine;
        String theirs;
    }

    // To show your thinking in the visualizer: System.err.println("@mark 8 2 why")
    // protocol.md also has @heat, for a number in every cell, and @value, for a chart.

    /** IMPROVE ME: return one of the legal placements. There is at least one. */
    static Cell choose(Position position, List<Cell> legal) {
        Cell middle = new Cell(position.board.length / 2, position.board[0].length() / 2);
        return Collections.min(legal, Comparator.comparingInt(
                at -> Math.abs(at.row - middle.row) + Math.abs(at.column - middle.column)));
    }

    static List<Cell> cells(String[] rows, String symbols) {
        List<Cell> found = new ArrayList<>();
        for (int row = 0; row < rows.length; row++) {
            for (int column = 0; column < rows[row].length(); column++) {
                if (symbols.indexOf(rows[row].charAt(column)) >= 0) {
                    found.add(new Cell(row, column));
                }
            }
        }
        return found;
    }

    static boolean isEmpty(String[] board, int row, int column) {
        return row >= 0 && row < board.length && column >= 0 && column < board[row].length()
                && board[row].charAt(column) == '.';
    }

    /** Every place for the piece's top left corner, which may be off the board. */
    static List<Cell> placements(Position position) {
        String[] board = position.board;
        List<Cell> solid = cells(position.piece, "*O");
        List<Cell> legal = new ArrayList<>();
        for (Cell own : cells(board, position.mine)) {
            // One solid cell lies on this cell of ours, and all the others must lie on empty ones.
            for (Cell grip : solid) {
                int top = own.row - grip.row;
                int left = own.column - grip.column;
                if (solid.stream().allMatch(at -> at == grip || isEmpty(board, top + at.row, left + at.column))) {
                    legal.add(new Cell(top, left));
                }
            }
        }
        return legal;
    }

    /** The next line. The player ends when its input does. */
    static String nextLine() throws IOException {
        String line = INPUT.readLine();
        if (line == null) {
            System.exit(0);
        }
        return line;
    }

    /** Reads as many rows as the header says, and drops the number before each of the board's. */
    static String[] readRows(String header, boolean anfield) throws IOException {
        String[] rows = new String[Integer.parseInt(header.split("[ :]")[anfield ? 2 : 1])];
        for (int row = 0; row < rows.length; row++) {
            String line = nextLine();
            rows[row] = line.substring(line.indexOf(' ') + 1);
        }
        return rows;
    }

    public static void main(String[] args) throws IOException {
        boolean first = nextLine().startsWith("$$$ exec p1");
        while (true) {
            // 42 says "Plateau ROWS COLUMNS:", and 01-edu says "Anfield COLUMNS ROWS:".
            String header = nextLine();
            boolean anfield = header.startsWith("Anfield");
            nextLine(); // The column numbers.
            Position position = new Position();
            position.board = readRows(header, anfield);
            position.piece = readRows(nextLine(), anfield);
            String[] symbols = anfield ? new String[] {"@a", "$s"} : new String[] {"Oo", "Xx"};
            position.mine = symbols[first ? 0 : 1];
            position.theirs = symbols[first ? 1 : 0];
            List<Cell> legal = placements(position);
            Cell at = legal.isEmpty() ? new Cell(0, 0) : choose(position, legal);
            // Only replies go to stdout, each in one write, which println is not. To debug, use System.err.
            System.out.print(anfield ? at.column + " " + at.row + "\n" : at.row + " " + at.column + "\n");
            System.out.flush();
        }
    }
}
