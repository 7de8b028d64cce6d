// A Battleship player. protocol.md describes the messages. Needs Go 1.15 or later.
package main

import (
	"bufio"
	"fmt"
	"math/rand"
	"os"
	"strconv"
	"strings"
)

// A cell is a row and a column, counted from 1.
type cell struct{ row, column int }

type position struct {
	own   []string // '.' is water and '#' a ship. The enemy's shots are marked as below.
	enemy []string // '.' is unknown, 'o' a miss, 'x' a hit and '*' a sunk ship.
	fleet []int    // The sizes of each side's ships.
}

// To show your thinking in the visualizer: fmt.Fprintln(os.Stderr, "@mark 4 7 why")
// protocol.md also has @heat, for a number in every cell, and @value, for a chart.

// IMPROVE ME: return the cell to fire at.
func choose(now position, random *rand.Rand) cell {
	var unknown []cell
	for row, cells := range now.enemy {
		for column, symbol := range cells {
			if symbol == '.' {
				unknown = append(unknown, cell{row + 1, column + 1})
			}
		}
	}
	if len(unknown) == 0 {
		return cell{1, 1}
	}
	return unknown[random.Intn(len(unknown))]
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

func readRows(count int) []string {
	rows := make([]string, count)
	for row := range rows {
		rows[row] = nextLine()
	}
	return rows
}

func main() {
	var now position
	random := rand.New(rand.NewSource(0))
	for {
		words := strings.Split(nextLine(), " ")
		switch words[0] {
		case "seed":
			seed, _ := strconv.ParseInt(words[1], 10, 64) // It may not fit in an int.
			random.Seed(seed)
		case "fleet":
			for _, size := range words[1:] {
				now.fleet = append(now.fleet, number(size))
			}
		case "own":
			now.own = readRows(number(words[1]))
		case "enemy":
			now.enemy = readRows(number(words[1]))
		case "go":
			// Only replies go to stdout, which needs no flush. To debug, use fmt.Fprintln(os.Stderr, ...).
			if words[1] == "place" {
				fmt.Println("random") // The referee places the whole fleet.
			} else {
				shot := choose(now, random)
				fmt.Println(shot.row, shot.column)
			}
		}
	}
}
