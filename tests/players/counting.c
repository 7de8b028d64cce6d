/* The least that rules and a player can do, for timing a reply.
 * With no argument it is a player. With a number, it is the rules of a game of that many replies.
 * A second argument makes all the seats move at once. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The first `count` seats, with commas between them. Each seat is one digit. */
#define SEATS(count) 2 * (count) - 1, "1,2,3,4,5,6,7,8"

int main(int argc, char **argv) {
    char line[4096];
    int replies = 0, seats = 2, is_at_once = argc > 2;
    while (fgets(line, sizeof line, stdin)) {
        if (argc < 2) {
            if (strncmp(line, "go", 2) == 0) puts("1");
            fflush(stdout);
            continue;
        }
        if (strstr(line, "\"start\"")) {
            seats = atoi(strstr(line, "\"seats\":") + strlen("\"seats\":"));
            replies = 0;
        } else {
            replies += is_at_once ? seats : 1;
        }
        if (replies >= atoi(argv[1])) {
            printf("{\"end\":{\"ranks\":[%.*s],\"reason\":\"done\"},\"view\":{}}\n", SEATS(seats));
        } else {
            if (is_at_once) {
                printf("{\"to_move\":[%.*s]", SEATS(seats));
            } else {
                printf(seats == 2 ? "{\"to_move\":%d" : "{\"to_move\":[%d]", 1 + replies % seats);
            }
            printf(",\"legal\":[\"1\"],\"view\":{\"count\":%d}}\n", replies);
        }
        fflush(stdout);
    }
    return 0;
}
