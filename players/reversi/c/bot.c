/* A Reversi player. protocol.md describes the messages. Needs C99 or later. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_RADIUS = 50, MAX_SIDE = 2 * MAX_RADIUS + 1, MAX_CELLS = MAX_SIDE * MAX_SIDE };

/* A cell. The third coordinate is -q - r. */
struct hex { int q, r; };

struct position {
    int radius;
    char mover;            /* 'O' or 'X': the player whose turn it is. */
    char cells[MAX_CELLS]; /* 'O', 'X', or '_' for an empty cell. Read them with `cell`. */
};

static const struct hex DIRECTIONS[6] = {{1, 0}, {1, -1}, {0, -1}, {-1, 0}, {-1, 1}, {0, 1}};

static char other(char player) { return player == 'O' ? 'X' : 'O'; }

static int is_on_board(int radius, int q, int r) {
    return abs(q) <= radius && abs(r) <= radius && abs(q + r) <= radius;
}

static int index_of(int radius, int q, int r) { return (r + radius) * (2 * radius + 1) + q + radius; }

/* What is in a cell, or 0 off the board. */
static char cell(const struct position *position, int q, int r) {
    return is_on_board(position->radius, q, r) ? position->cells[index_of(position->radius, q, r)] : 0;
}

/* The number of discs that a move on an empty cell would flip in one direction. */
static int run_length(const struct position *position, struct hex move, struct hex way) {
    int far = 1;
    while (cell(position, move.q + far * way.q, move.r + far * way.r) == other(position->mover)) far++;
    return cell(position, move.q + far * way.q, move.r + far * way.r) == position->mover ? far - 1 : 0;
}

static int count_flips(const struct position *position, struct hex move) {
    int flips = 0;
    for (int way = 0; way < 6; way++) flips += run_length(position, move, DIRECTIONS[way]);
    return flips;
}

/* Counts the mover's moves, and lists them unless `moves` is NULL. There are none only when the game is over. */
int legal(const struct position *position, struct hex *moves) {
    int count = 0;
    for (int r = -position->radius; r <= position->radius; r++)
        for (int q = -position->radius; q <= position->radius; q++)
            if (cell(position, q, r) == '_' && count_flips(position, (struct hex){q, r}) > 0) {
                if (moves) moves[count] = (struct hex){q, r};
                count++;
            }
    return count;
}

/* The position after a legal move. If the other player has no move there, the mover goes again. */
struct position play(const struct position *position, struct hex move) {
    struct position after = *position;
    for (const struct hex *way = DIRECTIONS; way < DIRECTIONS + 6; way++)
        for (int far = run_length(position, move, *way); far >= 0; far--)
            after.cells[index_of(after.radius, move.q + far * way->q, move.r + far * way->r)] = position->mover;
    after.mover = other(position->mover);
    if (legal(&after, NULL) == 0) after.mover = position->mover;
    return after;
}

/* Says whether the game is over. `lead` gets the discs of `player` less those of the other player. */
int result(const struct position *position, char player, int *lead) {
    *lead = 0;
    for (int r = -position->radius; r <= position->radius; r++)
        for (int q = -position->radius; q <= position->radius; q++)
            *lead += (cell(position, q, r) == player) - (cell(position, q, r) == other(player));
    return legal(position, NULL) == 0;
}

/* To show your thinking in the visualizer: fprintf(stderr, "@mark 1 -2 1 why\n")
 * protocol.md also has @heat, for a number in every cell, and @value, for a chart. */

/* IMPROVE ME: return one of the legal moves. To look ahead, use `legal`, `play` and `result`. */
static struct hex choose(const struct position *position) {
    static struct hex moves[MAX_CELLS];
    int count = legal(position, moves), best = 0;
    for (int move = 1; move < count; move++)
        if (count_flips(position, moves[move]) > count_flips(position, moves[best])) best = move;
    return moves[best];
}

/* Takes row r of the board from its text. */
static void set_row(struct position *position, int r, const char *text) {
    for (int q = -position->radius; q <= position->radius; q++)
        if (is_on_board(position->radius, q, r))
            position->cells[index_of(position->radius, q, r)] = text[2 * (q + position->radius) + r];
}

int main(void) {
    static struct position position;
    char line[4096];
    int count;
    while (fgets(line, sizeof line, stdin)) {
        sscanf(line, "symbols %c", &position.mover);
        if (sscanf(line, "board %d", &count) == 1) {
            position.radius = count / 2;
            for (int row = 0; row < count; row++) {
                if (!fgets(line, sizeof line, stdin)) return 0;
                set_row(&position, row - position.radius, line);
            }
        } else if (strncmp(line, "go ", 3) == 0) {
            struct hex move = choose(&position);
            /* Only replies go to stdout. To debug, fprintf(stderr, ...). */
            printf("%d %d %d\n", move.q, move.r, -move.q - move.r);
            fflush(stdout);
        }
    }
    return 0;
}
