// A ByteBattles player. protocol.md describes the messages. Needs Go 1.15 or later.
package main

import (
	"bufio"
	"fmt"
	"os"
	"strconv"
	"strings"
)

type direction struct {
	word        string
	down, right int
}

var directions = []direction{{"up", -1, 0}, {"down", 1, 0}, {"left", 0, -1}, {"right", 0, 1}}

type link struct {
	name              byte
	identity          string // "D1" to "V4", or "?" for a hidden enemy link.
	row, column, step int
	isRevealed        bool
}

type move struct {
	link      link
	direction string
}

type position struct {
	forward       string // "down" for player 1, and "up" for player 2.
	board         []string
	mine, theirs  []link    // The links that are still on the board.
	data, viruses [2]int    // How many you have downloaded, and then the enemy.
	cards         [6]string // The letter of each card from 1 to 5, or "" once it has been played.
	enemyPlayed   string    // The letters of the cards that the enemy has played.
	mayPlayCard   bool
}

// To show your thinking in the visualizer: fmt.Fprintln(os.Stderr, "@mark 3 4 why")
// protocol.md also has @heat, for a number in every cell, and @value, for a chart.

// IMPROVE ME: return a reply. This runs its data forward, and plays no card.
func choose(now position) string {
	legal := legalMoves(now)
	best, bestMerit := legal[0], 0
	for _, next := range legal {
		merit := 0
		if next.direction == now.forward {
			merit += 2
		}
		if strings.HasPrefix(next.link.identity, "D") {
			merit++
		}
		if merit > bestMerit {
			best, bestMerit = next, merit
		}
	}
	return fmt.Sprintf("move %c %s", best.link.name, best.direction)
}

func legalMoves(now position) []move {
	board, mine, forward := now.board, now.mine, now.forward
	home := 0
	if forward == "up" {
		home = 7
	}
	blocks := map[byte]bool{'X': true}
	for _, own := range mine {
		blocks[own.name] = true
	}
	var legal []move
	for _, own := range mine {
		for _, way := range directions {
			row, column := own.row+way.down*own.step, own.column+way.right*own.step
			allowed := way.word == forward // The only way off the board.
			if row >= 0 && row < 8 && column >= 0 && column < 8 {
				ownPort := board[row][column] == 'S' && row == home
				allowed = !blocks[board[row][column]] && !ownPort
			}
			if allowed {
				legal = append(legal, move{own, way.word})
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

func main() {
	now := position{forward: "down"}
	// Only replies go to stdout, which needs no flush. To debug, use fmt.Fprintln(os.Stderr, ...).
	for {
		words := strings.Split(nextLine(), " ")
		switch {
		case words[0] == "seat" && words[1] == "2":
			now.forward = "up"
		case words[0] == "score":
			now.data = [2]int{number(words[1]), number(words[2])}
		case words[0] == "viruses":
			now.viruses = [2]int{number(words[1]), number(words[2])}
		case words[0] == "link" && words[3] != "-1":
			it := link{words[1][0], words[2], number(words[3]), number(words[4]), number(words[5]), words[6] == "revealed"}
			if lowerCase := it.name >= 'a'; lowerCase == (now.forward == "down") {
				now.mine = append(now.mine, it)
			} else {
				now.theirs = append(now.theirs, it)
			}
		case words[0] == "card" && words[3] == "ready":
			now.cards[number(words[1])] = words[2]
		case words[0] == "enemy-cards":
			now.enemyPlayed = strings.Trim(words[2], "-")
		case words[0] == "board":
			now.board = make([]string, number(words[1]))
			for row := range now.board {
				now.board[row] = nextLine()
			}
		case words[0] == "go" && words[1] == "links":
			fmt.Println("random")
		case words[0] == "go" && words[1] == "cards":
			fmt.Println("LFDSP")
		case words[0] == "go":
			now.mayPlayCard = words[1] == "turn"
			fmt.Println(choose(now))
			now = position{forward: now.forward} // Each prompt has the whole position.
		}
	}
}
