package com.codingame.gameengine.core;

import java.io.InputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;

/**
 * A small referee that talks as CodinGame's do, and shares no code with them.
 *
 * <p>Each turn, a player is told the turn's number and prints two numbers, which it scores. The league multiplies them. A
 * player that prints "boom" makes the referee fail. A solo game's score is in its metadata, with the test case added.
 */
public final class RefereeMain {
    /** The number of games that this class has seen. It stays 1 only if every game loads the class anew. */
    private static int games = 0;

    public static void start(InputStream input, PrintStream out) {
        Scanner in = new Scanner(input);
        games++;
        List<String> setup = read(in, "INIT");
        int[] scores = new int[Integer.parseInt(setup.get(0))];
        boolean isSolo = System.getProperty("game.mode").equals("solo");
        for (int turn = 0; turn < 3; turn++) {
            for (int player = 0; player < scores.length; player++) {
                // The first exchange sends text, and wants no reply.
                int lines = turn == 0 ? 0 : 2;
                read(in, "GET_GAME_INFO");
                System.out.println("noise");
                write(out, "SUMMARY", "$" + player + " has " + scores[player]);
                write(out, "NEXT_PLAYER_INPUT", turn == 0 ? "hello " + player : "turn " + turn);
                write(out, "NEXT_PLAYER_INFO", "" + player, "" + lines, "700");
                List<String> reply = read(in, "SET_PLAYER_");
                if (reply.contains("boom")) {
                    throw new IllegalStateException("the referee's own bug");
                }
                for (String line : reply) {
                    scores[player] += line.matches("[0-9]") ? games * Integer.parseInt(line) * Integer.getInteger("league.level") : 0;
                }
                scores[player] = reply.size() < lines ? -1 : scores[player];
            }
        }
        write(out, "METADATA", isSolo ? "{\"points\":\"" + (scores[0] + Integer.parseInt(setup.get(1))) + "\"}" : "{}");
        String[] lines = new String[scores.length];
        for (int player = 0; player < scores.length; player++) {
            lines[player] = player + " " + scores[player];
        }
        write(out, "SCORES", lines);
        in.close();
    }

    private static List<String> read(Scanner in, String name) {
        String header = in.nextLine();
        if (!header.startsWith("[[" + name)) {
            throw new IllegalArgumentException(header);
        }
        List<String> lines = new ArrayList<>();
        for (int left = Integer.parseInt(header.replaceAll("[^0-9]", "")); left > 0; left--) {
            lines.add(in.nextLine());
        }
        return lines;
    }

    private static void write(PrintStream out, String name, String... lines) {
        out.println("[[" + name + "] " + lines.length + "]\n" + String.join("\n", lines));
    }
}
