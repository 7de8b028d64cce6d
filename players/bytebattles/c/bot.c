/* A ByteBattles player. protocol.md describes the messages. Needs C99 or later. */
#include <stdio.h>
#include <string.h>

enum direction { UP, DOWN, LEFT, RIGHT };
static const char *const WORDS[] = {"up", "down", "left", "right"};

struct link {
    char name, identity[3]; /* "D1" to "V4", or "?" for a hidden enemy link. */
    int row, column, step;  /* `row` is -1 once the link has been downloaded. */
    int is_revealed;
};

struct position {
    int seat;
    char board[8][10];
    struct link mine[8], theirs[8];
    int data[2], viruses[2]; /* How many you have downloaded, and then the enemy. */
    char cards[6];           /* The letter of each card from 1 to 5, or 0 once it has been played. */
    char enemy_played[6];    /* The letters of the cards that the enemy has played, or "-". */
    int may_play_card;
};

static enum direction forward(const struct position *position) { return position->seat == 1 ? DOWN : UP; }

static int is_mine(const struct position *position, char name) {
    return name && strchr(position->seat == 1 ? "abcdefgh" : "ABCDEFGH", name);
}

static int is_legal(const struct position *position, const struct link *link, enum direction way) {
    int row = link->row + link->step * ((way == DOWN) - (way == UP));
    int column = link->column + link->step * ((way == RIGHT) - (way == LEFT));
    if (link->row < 0) return 0;
    if (row < 0 || row > 7 || column < 0 || column > 7) return way == forward(position);
    char cell = position->board[row][column];
    return cell != 'X' && !is_mine(position, cell) && !(cell == 'S' && row == (position->seat == 1 ? 0 : 7));
}

/* To show your thinking in the visualizer: fprintf(stderr, "@mark 3 4 why\n")
 * protocol.md also has @heat, for a number in every cell, and @value, for a chart. */

/* IMPROVE ME: print a reply. This runs its data forward, and plays no card. */
static void choose(const struct position *position) {
    const struct link *best = NULL;
    enum direction best_way = UP;
    int best_merit = -1;
    for (const struct link *link = position->mine; link < position->mine + 8; link++)
        for (enum direction way = UP; way <= RIGHT; way++) {
            int merit = 2 * (way == forward(position)) + (link->identity[0] == 'D');
            if (is_legal(position, link, way) && merit > best_merit) best = link, best_way = way, best_merit = merit;
        }
    if (best) printf("move %c %s\n", best->name, WORDS[best_way]);
}

int main(void) {
    static struct position position;
    char line[4096], word[16], letter;
    struct link link;
    int number;
    while (fgets(line, sizeof line, stdin)) {
        sscanf(line, "seat %d", &position.seat);
        sscanf(line, "score %d %d", &position.data[0], &position.data[1]);
        sscanf(line, "viruses %d %d", &position.viruses[0], &position.viruses[1]);
        sscanf(line, "enemy-cards %*d %5s", position.enemy_played);
        if (sscanf(line, "link %c %2s %d %d %d %15s", &link.name, link.identity, &link.row, &link.column, &link.step, word) == 6) {
            link.is_revealed = strcmp(word, "revealed") == 0;
            struct link *side = is_mine(&position, link.name) ? position.mine : position.theirs;
            side[link.name - (link.name >= 'a' ? 'a' : 'A')] = link;
        } else if (sscanf(line, "card %d %c %15s", &number, &letter, word) == 3) {
            position.cards[number] = strcmp(word, "ready") == 0 ? letter : 0;
        } else if (strncmp(line, "board ", 6) == 0) {
            for (int row = 0; row < 8; row++)
                if (!fgets(position.board[row], sizeof position.board[row], stdin)) return 0;
        } else if (strncmp(line, "go links", 8) == 0) {
            puts("random");
        } else if (strncmp(line, "go cards", 8) == 0) {
            puts("LFDSP");
        } else if (strncmp(line, "go ", 3) == 0) {
            position.may_play_card = strncmp(line, "go turn", 7) == 0;
            choose(&position);
        }
        /* Only replies go to stdout. To debug, fprintf(stderr, ...). */
        fflush(stdout);
    }
    return 0;
}
