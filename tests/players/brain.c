/* A deterministic Gomocup brain for a 20x20 board. It plays the cell with the most stones in line beside it. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIZE = 20 };

static int board[SIZE][SIZE];

static int stones_from(int x, int y, int dx, int dy, int who) {
    x += dx, y += dy;
    return x >= 0 && y >= 0 && x < SIZE && y < SIZE && board[y][x] == who ? 1 + stones_from(x, y, dx, dy, who) : 0;
}

static void move(int caution) {
    int best = -1, best_cell = 0;
    for (int cell = 0; cell < SIZE * SIZE; cell++) {
        int x = cell % SIZE, y = cell / SIZE, worth = 0;
        for (int line = 0; line < 8 && !board[y][x]; line++) {
            int dx = line % 4 == 0 ? 0 : 1, dy = line % 4 == 0 ? 1 : line % 4 - 2, who = 1 + line / 4;
            int length = stones_from(x, y, dx, dy, who) + stones_from(x, y, -dx, -dy, who);
            worth += (who == 1 ? 10 : caution) << 3 * length;
        }
        if (!board[y][x] && worth > best) best = worth, best_cell = cell;
    }
    board[best_cell / SIZE][best_cell % SIZE] = 1;
    printf("%d,%d\n", best_cell % SIZE, best_cell / SIZE);
}

int main(int count, char **words) {
    char line[256];
    int x, y, who, caution = count > 1 ? atoi(words[1]) : 9;
    while (fgets(line, sizeof line, stdin) && strncmp(line, "END", 3)) {
        if (!strncmp(line, "START", 5) || !strncmp(line, "BOARD", 5)) memset(board, 0, sizeof board);
        if (!strncmp(line, "START", 5)) puts("OK");
        if (!strncmp(line, "ABOUT", 5)) printf("name=\"brain%d\"\n", caution);
        if (sscanf(line, "%d,%d,%d", &x, &y, &who) == 3) board[y][x] = who;
        if (sscanf(line, "TURN %d,%d", &x, &y) == 2) board[y][x] = 2;
        if (!strncmp(line, "TURN", 4) || !strncmp(line, "BEGIN", 5) || !strncmp(line, "DONE", 4)) move(caution);
        fflush(stdout);
    }
}
