// Tests the bot's legal, play and result against the referee's own games. To run it:
//
// referee positions reversi --games 20 > positions.jsonl
// go test -v bot.go rules_test.go
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"testing"
)

type view struct {
	Board []string
	Score [2]int
}

type testCase struct {
	Seat     int
	View     view
	Legal    []string
	Reply    string
	NextView view `json:"next_view"`
	EndsGame bool `json:"ends_game"`
}

func TestRulesAgreeWithTheReferee(t *testing.T) {
	file, err := os.Open("positions.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	count := 0
	for lines := json.NewDecoder(file); count == 0 || lines.More(); {
		count++
		var it testCase
		if err := lines.Decode(&it); err != nil {
			t.Fatalf("line %d: %v", count, err)
		}
		if it.Reply == "pass" {
			continue // The bot's play has no pass by choice.
		}
		now := positionOf(it.View.Board, []string{"O", "X"}[it.Seat-1])
		var moves []string
		for _, at := range legal(now) {
			moves = append(moves, fmt.Sprint(at.q, at.r, -at.q-at.r))
		}
		if !reflect.DeepEqual(moves, it.Legal) {
			t.Fatalf("line %d: legal is wrong", count)
		}

		var move hex
		fmt.Sscan(it.Reply, &move.q, &move.r)
		after := play(now, move)
		if !reflect.DeepEqual(after.board, positionOf(it.NextView.Board, now.mover).board) {
			t.Fatalf("line %d: play is wrong", count)
		}

		lead, isOver := result(after, now.mover)
		if isOver != it.EndsGame || lead != it.NextView.Score[0]-it.NextView.Score[1] {
			t.Fatalf("line %d: result is wrong", count)
		}
	}
	fmt.Printf("All %d positions agree.\n", count)
}
