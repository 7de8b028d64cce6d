// A Reversi player. protocol.md describes the messages. Needs Go 1.15 or later.
package main

import (
	"bufio"
	"fmt"
	"os"
	"strconv"
	"strings"
)

// A hex is a cell of the board. The third coordinate is -q - r.
type hex struct{ q, r int }

type position struct {
	board  map[hex]string // Each cell is "O", "X", or "_" if it is empty.
	radius int
	mover  string // The symbol of the player whose turn it is.
}

var directions = []hex{{1, 0}, {1, -1}, {0, -1}, {-1, 0}, {-1, 1}, {0, 1}}
var other = map[string]string{"O": "X", "X": "O"}

// To show your thinking in the visualizer: fmt.Fprintln(os.Stderr, "@mark 1 -2 1 why")
// protocol.md also has @heat, for a number in every cell, and @value, for a chart.

// IMPROVE ME: return one of the legal moves. To look ahead, use legal, play and result.
func choose(now position) hex {
	moves := legal(now)
	best := moves[0]
	for _, move := range moves {
		if len(flips(now, move)) > len(flips(now, best)) {
			best = move
		}
	}
	return best
}

// flips returns the discs that a move on an empty cell would flip.
func flips(now position, move hex) []hex {
	var flipped []hex
	for _, step := range directions {
		var run []hex
		at := hex{move.q + step.q, move.r + step.r}
		for now.board[at] == other[now.mover] {
			run, at = append(run, at), hex{at.q + step.q, at.r + step.r}
		}
		if now.board[at] == now.mover {
			flipped = append(flipped, run...)
		}
	}
	return flipped
}

// legal returns the mover's moves. There is at least one, unless the game is over.
func legal(now position) []hex {
	var moves []hex
	// Ranging over the map would give a new order each time, and games could not be repeated.
	for r := -now.radius; r <= now.radius; r++ {
		for q := -now.radius; q <= now.radius; q++ {
			if at := (hex{q, r}); now.board[at] == "_" && len(flips(now, at)) > 0 {
				moves = append(moves, at)
			}
		}
	}
	return moves
}

// play returns the position after a legal move. If the other player has no move there, the mover goes again.
func play(now position, move hex) position {
	after := position{map[hex]string{}, now.radius, other[now.mover]}
	for at, cell := range now.board {
		after.board[at] = cell
	}
	for _, at := range append(flips(now, move), move) {
		after.board[at] = now.mover
	}
	if len(legal(after)) == 0 {
		after.mover = now.mover
	}
	return after
}

// result returns the discs of player less those of the other player, and whether the game is over.
func result(now position, player string) (lead int, isOver bool) {
	discs := map[string]int{}
	for _, cell := range now.board {
		discs[cell]++
	}
	return discs[player] - discs[other[player]], len(legal(now)) == 0
}

var input = bufio.NewReader(os.Stdin)

// nextLine reads a line of any length. The player ends when its input does.
func nextLine() string {
	line, err := input.ReadString('\n')
	if err != nil {
		os.Exit(0)
	}
	return strings.TrimSuffix(line, "\n")
}

func number(word string) int {
	value, err := strconv.Atoi(word)
	if err != nil {
		panic(err)
	}
	return value
}

// positionOf makes a position from the rows of the board, as the referee writes them.
func positionOf(rows []string, mover string) position {
	now := position{map[hex]string{}, len(rows) / 2, mover}
	for row, text := range rows {
		firstQ, r := -now.radius, row-now.radius
		if r < 0 {
			firstQ -= r
		}
		for i, symbol := range strings.Fields(text) {
			now.board[hex{firstQ + i, r}] = symbol
		}
	}
	return now
}

func main() {
	var rows []string
	var mine string
	for {
		words := strings.Split(nextLine(), " ")
		switch words[0] {
		case "symbols":
			mine = words[1]
		case "board":
			rows = make([]string, number(words[1]))
			for row := range rows {
				rows[row] = nextLine()
			}
		case "go":
			at := choose(positionOf(rows, mine))
			// Only replies go to stdout, which needs no flush. To debug, use fmt.Fprintln(os.Stderr, ...).
			fmt.Println(at.q, at.r, -at.q-at.r)
		}
	}
}
