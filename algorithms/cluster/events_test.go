package cluster

import (
	"fmt"
	"strings"
	"testing"
)

// story gives the events between two labellings, each spelt as one word a node: its ids as digits, "-" for no
// community, or "x" for no node.
func story(before, after string) string {
	parse := func(word string) []int64 {
		if word == "x" {
			return nil
		}
		ids := []int64{}
		for _, digit := range strings.Trim(word, "-") {
			ids = append(ids, int64(digit-'0'))
		}
		return ids
	}
	var moves []Move
	for v, word := range strings.Fields(before) {
		if now := strings.Fields(after)[v]; now != word {
			moves = append(moves, Move{uint32(v), parse(word), parse(now)})
		}
	}
	return fmt.Sprint(Events(moves, func(id int64) int { return strings.Count(before, fmt.Sprint(id)) }))
}

func TestEvents(t *testing.T) {
	for _, c := range []struct{ name, before, after, want string }{
		{"a swap", "0 0 0 1 1 1", "1 0 0 0 1 1", "[{change 0 [] 3 {3 1 1}} {change 1 [] 3 {3 1 1}}]"},
		{"three merge", "0 0 0 1 1 2", "0 0 0 0 0 0", "[{merge 0 [1 2] 6 {3 3 0}}]"},
		{"one splits in three", "0 0 0 0 0 0", "0 0 1 1 2 2", "[{split 0 [1 2] 2 {6 0 4}}]"},
		{"a piece joins another", "0 0 0 0 0 1 1 1", "0 0 0 1 1 1 1 1", "[{shrink 0 [] 3 {5 0 2}} {grow 1 [] 5 {3 2 0}}]"},
		{"only survivors count", "0 0 0 0 1 1", "x x x 1 1 1", "[{merge 1 [0] 3 {2 1 0}}]"},
		{"one dissolves", "0 0 0 1 1 2 2 3 3", "1 2 3 1 1 2 2 3 3", "[{death 0 [] 3 {3 0 3}} {grow 1 [] 3 {2 1 0}} {grow 2 [] 3 {2 1 0}} {grow 3 [] 3 {2 1 0}}]"},
		{"overlapping ones merge", "0 0 01 01 01 1 1", "0 0 0 0 0 0 0", "[{merge 0 [1] 7 {5 2 0}}]"},
		{"overlapping ones part", "0 0 0 0 0 0 0", "0 0 01 01 01 1 1", "[{split 0 [1] 5 {7 0 2}}]"},
		{"one is born inside another", "0 0 0 0 0", "0 0 01 01 01", "[{birth 1 [] 3 {0 3 0}}]"},
		{"one dies beside another", "0 0 01 01 1 1", "0 0 0 0 - -", "[{death 1 [] 4 {4 0 4}}]"},
	} {
		if got := story(c.before, c.after); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}
