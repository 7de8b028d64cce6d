/* A Battleship player. protocol.md describes the messages. Needs C99 or later. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SIDE = 200, MAX_SHIPS = 200 };

struct cell { int row, column; };

/* The boards are indexed from 0. */
struct position {
    int rows, columns;
    char own[MAX_SIDE][MAX_SIDE + 2];   /* '.' is water and '#' a ship. The enemy's shots are marked as below. */
    char enemy[MAX_SIDE][MAX_SIDE + 2]; /* '.' is unknown, 'o' a miss, 'x' a hit and '*' a sunk ship. */
    int ships, fleet[MAX_SHIPS];        /* The number of each side's ships, and their sizes. */
};

/* To show your thinking in the visualizer: fprintf(stderr, "@mark 4 7 why\n")
 * protocol.md also has @heat, for a number in every cell, and @value, for a chart. */

/* IMPROVE ME: return the cell to fire at, counted from 1. */
static struct cell choose(const struct position *position) {
    struct cell choice = {1, 1};
    int seen = 0;
    for (int row = 0; row < position->rows; row++)
        for (int column = 0; column < position->columns; column++)
            if (position->enemy[row][column] == '.' && rand() % ++seen == 0)
                choice = (struct cell){row + 1, column + 1};
    return choice;
}

static void read_board(char board[][MAX_SIDE + 2], int rows) {
    for (int row = 0; row < rows; row++)
        if (!fgets(board[row], sizeof board[row], stdin)) exit(0);
}

int main(void) {
    static struct position position;
    char line[4096];
    unsigned long long seed;
    while (fgets(line, sizeof line, stdin)) {
        if (sscanf(line, "seed %llu", &seed) == 1) {
            srand((unsigned)seed);
        } else if (strncmp(line, "fleet ", 6) == 0) {
            for (char *size = strtok(line + 6, " \n"); size; size = strtok(NULL, " \n"))
                position.fleet[position.ships++] = atoi(size);
        } else if (sscanf(line, "own %d %d", &position.rows, &position.columns) == 2) {
            read_board(position.own, position.rows);
        } else if (strncmp(line, "enemy ", 6) == 0) {
            read_board(position.enemy, position.rows);
        } else if (strncmp(line, "go place", 8) == 0) {
            puts("random"); /* The referee places the whole fleet. */
        } else if (strncmp(line, "go fire", 7) == 0) {
            struct cell shot = choose(&position);
            printf("%d %d\n", shot.row, shot.column);
        }
        /* Only replies go to stdout. To debug, fprintf(stderr, ...). */
        fflush(stdout);
    }
    return 0;
}
