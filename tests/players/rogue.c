/* A Battleship player that misbehaves as its first argument says, on its turn 3 (or ROGUE_TURN) unless noted.
 * With no argument it plays properly. With ROGUE_PIDS set, it lists its processes in that file. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *mode = "";

static int is(const char *name) { return strcmp(mode, name) == 0; }

static void note_pid(void) {
    FILE *file = getenv("ROGUE_PIDS") ? fopen(getenv("ROGUE_PIDS"), "a") : NULL;
    if (file) fprintf(file, "%d\n", getpid()), fclose(file);
}

static void spin(void) {
    for (volatile int forever = 1; forever;) {}
}

static void misbehave(void) {
    if (is("loop")) spin();
    if (is("sleep") || is("stubborn")) sleep(600);
    if (is("exit") || is("orphan")) fputs("goodbye, world\n", stderr), exit(3);
    if (is("abort")) abort();
    if (is("segfault")) raise(SIGSEGV);
    if (is("close")) close(1), sleep(600);
    if (is("debug")) puts("thinking hard");
    if (is("illegal")) puts("99 99");
    if (is("nul")) fwrite("1\0", 1, 2, stdout), fflush(stdout), sleep(600);
    if (is("binary")) fputs("\xff\xfe", stdout), fflush(stdout), sleep(600);
    while (is("endless")) fputs("1111111111111111", stdout);
    while (is("babble")) fputs("still here\n", stderr);
}

int main(int argc, char **argv) {
    static char noise[1 << 20];
    char line[512], reply[64];
    int columns = 1, turn = 0, bad_turn = getenv("ROGUE_TURN") ? atoi(getenv("ROGUE_TURN")) : 3;
    mode = argc > 1 ? argv[1] : "";
    if (is("stubborn")) signal(SIGTERM, SIG_IGN), signal(SIGHUP, SIG_IGN), signal(SIGINT, SIG_IGN);
    if ((is("stubborn") || is("orphan")) && fork() == 0) return note_pid(), sleep(600);
    note_pid();
    if (is("slow-start")) sleep(2);
    while (is("deaf")) puts(turn++ ? "1 1" : "random"), fflush(stdout);
    while (fgets(line, sizeof line, stdin)) {
        sscanf(line, "size %*d %d", &columns);
        if (strncmp(line, "go ", 3) != 0) continue;
        if (++turn == bad_turn) misbehave();
        if (turn == 1) strcpy(reply, "random");
        else sprintf(reply, "%d %d", (turn - 2) / columns + 1, (turn - 2) % columns + 1);
        if (is("flood")) fwrite(memset(noise, 'x', sizeof noise), 1, sizeof noise, stderr);
        if (is("chatty")) fprintf(stderr, "turn %d\n", turn);
        fputs(reply, stdout);
        if (is("parts")) fflush(stdout), usleep(2000);
        if (!is("no-newline")) fputs(is("crlf") ? "  \r\n" : "\n", stdout);
        if (!is("no-flush")) fflush(stdout);
        if (is("leave") && turn == bad_turn) _exit(0);
    }
    if (is("spin-at-end")) spin();
    if (is("segfault-at-end")) raise(SIGSEGV);
    return 0;
}
