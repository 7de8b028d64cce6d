/* A Filler player for both dialects. protocol.md describes the messages. Needs C99 or later. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SIDE = 2000 };

struct grid { int rows, columns; char cells[MAX_SIDE][MAX_SIDE + 1]; };

struct position {
    struct grid board;        /* '.' is an empty cell. A cell that is neither player's is a wall. */
    struct grid piece;        /* Every cell but '.' is solid. */
    const char *mine, *theirs; /* The symbols of each player's cells. */
};

static int anfield; /* The 01-edu dialect, which puts columns before rows. */

static int is_legal(const struct position *position, int top, int left) {
    const struct grid *board = &position->board, *piece = &position->piece;
    int overlaps = 0;
    for (int r = 0; r < piece->rows; r++)
        for (int c = 0; c < piece->columns; c++) {
            int row = top + r, column = left + c;
            if (piece->cells[r][c] == '.') continue;
            if (row < 0 || row >= board->rows || column < 0 || column >= board->columns) return 0;
            char cell = board->cells[row][column];
            if (cell != '.' && (!strchr(position->mine, cell) || ++overlaps > 1)) return 0;
        }
    return overlaps == 1;
}

/* To show your thinking in the visualizer: fprintf(stderr, "@mark 8 2 why\n")
 * protocol.md also has @heat, for a number in every cell, and @value, for a chart. */

/* IMPROVE ME: set a legal place for the piece's top left corner. Leave it as 0 0 if there is none. */
static void choose(const struct position *position, int *row, int *column) {
    int rows = position->board.rows, columns = position->board.columns, nearest = -1;
    /* The corner may be off the board, since empty cells may hang over the edge. */
    for (int top = -position->piece.rows; top < rows; top++)
        for (int left = -position->piece.columns; left < columns; left++) {
            int off_centre = abs(top - rows / 2) + abs(left - columns / 2);
            if (is_legal(position, top, left) && (nearest < 0 || off_centre < nearest))
                *row = top, *column = left, nearest = off_centre;
        }
}

/* Reads a header and its rows. Returns 0 at the end of input. */
static int read_grid(struct grid *grid, int numbered) {
    char word[16];
    int first, second;
    if (scanf("%15s %d %d:", word, &first, &second) != 3) return 0;
    if (numbered) anfield = word[0] == 'A';
    grid->rows = anfield ? second : first;
    grid->columns = anfield ? first : second;
    if (numbered && scanf("%*s") == EOF) return 0;
    for (int row = 0; row < grid->rows; row++)
        if (scanf(numbered ? "%*s %2000s" : "%2000s", grid->cells[row]) != 1) return 0;
    return 1;
}

int main(void) {
    static struct position position;
    int seat;
    if (scanf("$$$ exec p%d%*[^\n]", &seat) != 1) return 1;
    while (read_grid(&position.board, 1) && read_grid(&position.piece, 0)) {
        const char *symbols[2] = {anfield ? "@a" : "Oo", anfield ? "$s" : "Xx"};
        int row = 0, column = 0;
        position.mine = symbols[seat - 1], position.theirs = symbols[2 - seat];
        choose(&position, &row, &column);
        /* Only replies go to stdout. To debug, fprintf(stderr, ...). */
        printf("%d %d\n", anfield ? column : row, anfield ? row : column);
        fflush(stdout);
    }
    return 0;
}
