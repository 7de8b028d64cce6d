/* A Gomoku bot that speaks Gomocup's protocol. It plays near the middle, without a plan. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EMPTY, MINE, THEIRS, LARGEST = 100 };

static int size;
static int board[LARGEST][LARGEST]; /* board[y][x] */

/* How much the bot wants to play on an empty cell. */
static int worth(int x, int y) {
    /* IMPROVE ME: complete your own rows of four, and block your opponent's. */
    return -abs(x - size / 2) - abs(y - size / 2);
}

static void move(void) {
    int best_x = -1, best_y = -1;
    for (int y = 0; y < size; y++) {
        for (int x = 0; x < size; x++) {
            if (board[y][x] == EMPTY && (best_x < 0 || worth(x, y) > worth(best_x, best_y))) {
                best_x = x;
                best_y = y;
            }
        }
    }
    board[best_y][best_x] = MINE;
    printf("%d,%d\n", best_x, best_y);
}

int main(void) {
    char line[256];
    int x, y, who;
    while (fgets(line, sizeof line, stdin) && strncmp(line, "END", 3) != 0) {
        if (sscanf(line, "START %d", &size) == 1) {
            memset(board, 0, sizeof board);
            puts(size <= LARGEST ? "OK" : "ERROR the board is too large");
        } else if (sscanf(line, "TURN %d,%d", &x, &y) == 2) {
            board[y][x] = THEIRS;
            move();
        } else if (strncmp(line, "BOARD", 5) == 0) {
            memset(board, 0, sizeof board);
        } else if (sscanf(line, "%d,%d,%d", &x, &y, &who) == 3) {
            board[y][x] = who;
        } else if (strncmp(line, "BEGIN", 5) == 0 || strncmp(line, "DONE", 4) == 0) {
            move();
        } else if (strncmp(line, "ABOUT", 5) == 0) {
            puts("name=\"starter\"");
        }
        fflush(stdout);
    }
    return 0;
}
