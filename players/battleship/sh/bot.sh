#!/bin/sh
# A Battleship player. protocol.md describes the messages. Needs any POSIX shell.

# To show your thinking in the visualizer: echo "@mark 4 7 why" >&2
# protocol.md also has @heat, for a number in every cell, and @value, for a chart.
#
# IMPROVE ME: set `shot` to "ROW COLUMN", counted from 1. The arguments are the position:
#   $1  the enemy's rows, with spaces between: "." is unknown, "o" a miss, "x" a hit and "*" a sunk ship
#   $2  your own rows, in which "#" is a ship
#   $3  the sizes of each side's ships
choose() {
    row=0
    for cells in $1; do
        row=$((row + 1))
        case $cells in
        *.*)
            before=${cells%%.*}
            shot="$row $((${#before} + 1))"
            ;;
        esac
    done
}

# Reads as many rows as $1 says into `rows`.
read_rows() {
    rows="" count=0
    while [ "$count" -lt "$1" ] && read -r cells; do
        rows="$rows $cells" count=$((count + 1))
    done
}

# A "*" in a row must not be taken for a pattern of file names.
set -f
# Only replies go to stdout. To debug, echo ... >&2.
while read -r keyword first rest; do
    case "$keyword $first" in
    fleet\ *) fleet="$first $rest" ;;
    own\ *) read_rows "$first" && own=$rows ;;
    enemy\ *) read_rows "$first" && enemy=$rows ;;
    "go place") echo random ;;
    "go fire")
        choose "$enemy" "$own" "$fleet"
        echo "$shot"
        ;;
    esac
done
