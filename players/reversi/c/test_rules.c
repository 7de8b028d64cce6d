/* Tests the bot's `legal`, `play` and `result` against the referee's own games. To run it:
 *
 * referee positions reversi --games 20 > positions.jsonl
 * cc -o test_rules test_rules.c && ./test_rules
 */
#define main bot_main
#include "bot.c"
#undef main

static int count;

static void check(int holds, const char *problem) {
    if (holds) return;
    fprintf(stderr, "line %d: %s\n", count, problem);
    exit(1);
}

/* Returns the text after the first `key` of some JSON. */
static const char *after(const char *json, const char *key) {
    const char *found = strstr(json, key);
    check(found != NULL, "this is not a Reversi position");
    return found + strlen(key);
}

static struct position position_of(const char *view, char mover) {
    struct position position = {atoi(after(view, "\"radius\":")), mover, {0}};
    const char *row = after(view, "\"board\":[\"");
    for (int r = -position.radius; r <= position.radius; r++, row = strchr(row, '"') + strlen("\",\""))
        set_row(&position, r, row);
    return position;
}

int main(void) {
    static char line[1 << 18], listed[1 << 17];
    static struct hex moves[MAX_CELLS];
    FILE *lines = fopen("positions.jsonl", "r");
    while (lines && fgets(line, sizeof line, lines)) {
        count++;
        if (strstr(line, "\"reply\":\"pass\"")) continue; /* The bot's `play` has no pass by choice. */
        char mover = atoi(after(line, "\"seat\":")) == 1 ? 'O' : 'X';
        struct position position = position_of(line, mover);
        int length = 0;
        for (int move = 0, all = legal(&position, moves); move < all; move++)
            length += sprintf(listed + length, "\"%d %d %d\"%c", moves[move].q, moves[move].r,
                              -moves[move].q - moves[move].r, move + 1 < all ? ',' : ']');
        check(length > 0 && strncmp(listed, after(line, "\"legal\":["), length) == 0, "`legal` is wrong");

        struct hex move = {0, 0};
        sscanf(after(line, "\"reply\":\""), "%d %d", &move.q, &move.r);
        const char *next_view = after(line, "\"next_view\":");
        struct position next = play(&position, move), wanted = position_of(next_view, mover);
        check(memcmp(next.cells, wanted.cells, MAX_CELLS) == 0, "`play` is wrong");

        int own = 0, others = 0, lead, ends_game = *after(line, "\"ends_game\":") == 't';
        sscanf(after(next_view, "\"score\":["), "%d,%d", &own, &others);
        check(result(&next, mover, &lead) == ends_game && lead == own - others, "`result` is wrong");
    }
    check(count > 0, "positions.jsonl is missing or empty");
    printf("All %d positions agree.\n", count);
    return 0;
}
