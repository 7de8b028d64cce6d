// A Filler player for both dialects. protocol.md describes the messages. Needs Go 1.15 or later.
package main

import (
	"bufio"
	"fmt"
	"os"
	"strconv"
	"strings"
)

// A cell is a row and a column, counted from 0.
type cell struct{ row, column int }

type position struct {
	board        []string // '.' is an empty cell. A cell that is neither player's is a wall.
	piece        []string // Every cell but '.' is solid.
	mine, theirs string   // The symbols of each player's cells.
}

// To show your thinking in the visualizer: fmt.Fprintln(os.Stderr, "@mark 8 2 why")
// protocol.md also has @heat, for a number in every cell, and @value, for a chart.

// IMPROVE ME: return one of the legal placements. There is at least one.
func choose(now position, legal []cell) cell {
	board := now.board
	offCentre := func(at cell) int { return abs(at.row-len(board)/2) + abs(at.column-len(board[0])/2) }
	best := legal[0]
	for _, at := range legal {
		if offCentre(at) < offCentre(best) {
			best = at
		}
	}
	return best
}

func abs(n int) int {
	if n < 0 {
		return -n
	}
	return n
}

func cells(rows []string, symbols string) []cell {
	var found []cell
	for row, line := range rows {
		for column, symbol := range line {
			if strings.ContainsRune(symbols, symbol) {
				found = append(found, cell{row, column})
			}
		}
	}
	return found
}

func isEmpty(board []string, row, column int) bool {
	return row >= 0 && row < len(board) && column >= 0 && column < len(board[row]) && board[row][column] == '.'
}

// placements returns every place for the piece's top left corner, which may be off the board.
func placements(now position) []cell {
	var legal []cell
	solid := cells(now.piece, "*O")
	for _, own := range cells(now.board, now.mine) {
		// One solid cell lies on this cell of ours, and all the others must lie on empty ones.
		for _, grip := range solid {
			top, left, fits := own.row-grip.row, own.column-grip.column, true
			for _, at := range solid {
				if at != grip && !isEmpty(now.board, top+at.row, left+at.column) {
					fits = false
					break
				}
			}
			if fits {
				legal = append(legal, cell{top, left})
			}
		}
	}
	return legal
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

// readRows reads as many rows as the header says, and drops the number before each of the board's.
func readRows(header string, heightAt int) []string {
	rows := make([]string, number(strings.Fields(strings.TrimSuffix(header, ":"))[heightAt]))
	for row := range rows {
		line := nextLine()
		rows[row] = line[strings.Index(line, " ")+1:]
	}
	return rows
}

func main() {
	seat := 1
	if strings.HasPrefix(nextLine(), "$$$ exec p2") {
		seat = 2
	}
	for {
		// 42 says "Plateau ROWS COLUMNS:", and 01-edu says "Anfield COLUMNS ROWS:".
		header := nextLine()
		anfield := strings.HasPrefix(header, "Anfield")
		heightAt, symbols := 1, []string{"Oo", "Xx"}
		if anfield {
			heightAt, symbols = 2, []string{"@a", "$s"}
		}
		nextLine() // The column numbers.
		board := readRows(header, heightAt)
		piece := readRows(nextLine(), heightAt)
		now, at := position{board, piece, symbols[seat-1], symbols[2-seat]}, cell{0, 0}
		if legal := placements(now); len(legal) > 0 {
			at = choose(now, legal)
		}
		// Only replies go to stdout, each in one write. To debug, use fmt.Fprintln(os.Stderr, ...).
		if anfield {
			fmt.Println(at.column, at.row)
		} else {
			fmt.Println(at.row, at.column)
		}
	}
}
