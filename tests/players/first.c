/* A cheap Filler player for both dialects, which takes the first placement that lies wholly on the board.
 *
 * With RECORD=PREFIX it also writes its replies to PREFIX1 or PREFIX2. With REPLAY=PREFIX it reads each
 * prompt but answers from those files, so that a timing holds little but the referee. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST = 2016 };

static char board[LONGEST][LONGEST], piece[LONGEST][LONGEST], line[LONGEST];
static int anfield, size[2], box[2];

static FILE *tape(const char *variable, char seat, const char *mode) {
    if (!getenv(variable)) return NULL;
    snprintf(line, sizeof line, "%s%c", getenv(variable), seat);
    return fopen(line, mode);
}

static int read_block(char (*rows)[LONGEST], int *extent, int extra) {
    if (!fgets(line, sizeof line, stdin)) return 0;
    if (extra) anfield = line[0] == 'A';
    sscanf(line, "%*s %d %d", &extent[anfield], &extent[!anfield]);
    if (extra && !fgets(line, sizeof line, stdin)) return 0;
    for (int row = 0; row < extent[0]; row++)
        if (!fgets(rows[row], LONGEST, stdin)) return 0;
    return 1;
}

static void search(const char *mine) {
    static int solid[LONGEST * LONGEST / 4][2];
    int count = 0;
    for (int r = 0; r < box[0]; r++)
        for (int c = 0; c < box[1]; c++)
            if (piece[r][c] != '.') solid[count][0] = r, solid[count++][1] = c;
    for (int top = 0; top <= size[0] - box[0]; top++)
        for (int left = 0; left <= size[1] - box[1]; left++) {
            int covered = 0;
            for (int at = 0; at < count && covered < 2; at++) {
                char cell = board[top + solid[at][0]][4 + left + solid[at][1]];
                if (cell != '.') covered += cell == mine[0] || cell == mine[1] ? 1 : 2;
            }
            if (covered == 1) return (void)sprintf(line, "%d %d\n", anfield ? left : top, anfield ? top : left);
        }
    strcpy(line, "0 0\n");
}

int main(void) {
    static char buffer[1 << 16];
    setvbuf(stdin, buffer, _IOFBF, sizeof buffer);
    if (!fgets(line, sizeof line, stdin)) return 0;
    char seat = line[10];
    FILE *record = tape("RECORD", seat, "w"), *replay = tape("REPLAY", seat, "r");
    while (read_block(board, size, 1) && read_block(piece, box, 0)) {
        if (!replay) search(anfield ? (seat == '1' ? "@a" : "$s") : (seat == '1' ? "Oo" : "Xx"));
        else if (!fgets(line, sizeof line, replay)) break;
        if (record) fputs(line, record), fflush(record);
        fputs(line, stdout);
        fflush(stdout);
    }
    return 0;
}
