package exec

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

type edge struct{ from, to, weight int }

// trail is the positions of some edges, and the node at their end.
type trail struct {
	edges []int
	end   int
}

// allTrails lists the trails from a node by brute force.
func allTrails(edges []edge, from trail, arrow string) []trail {
	found := []trail{from}
	for i, e := range edges {
		forward, backward := e.from == from.end && arrow != "<-[%s]-", e.to == from.end && arrow != "-[%s]->"
		if (forward || backward) && !slices.Contains(from.edges, i) {
			found = append(found, allTrails(edges, trail{append(slices.Clone(from.edges), i), e.from + e.to - from.end}, arrow)...)
		}
	}
	return found
}

func TestPathsAgainstBruteForce(t *testing.T) {
	const nodes = 7
	for seed := range *graphs * 25 {
		g := newGenerator(seed)
		db := newTestDB(t, fmt.Sprintf("UNWIND range(0, %d) AS i CREATE ({id: i})", nodes-1))
		edges := make([]edge, 4+g.IntN(6))
		for i := range edges {
			edges[i] = edge{g.IntN(nodes), g.IntN(nodes), g.IntN(4)}
			db.rows(fmt.Sprintf("MATCH (a {id: %d}), (b {id: %d}) CREATE (a)-[:T {i: %d, w: %d}]->(b)", edges[i].from, edges[i].to, i, edges[i].weight))
		}
		arrow, least, most := g.pick("-[%s]->", "<-[%s]-", "-[%s]-"), g.IntN(3), 1+g.IntN(len(edges))
		light := func(i int) bool { return edges[i].weight == 0 }
		where, meets := "true", func(trail) bool { return true }
		switch g.IntN(3) {
		case 0:
			where, meets = "all(e IN r WHERE e.w > 0)", func(t trail) bool { return !slices.ContainsFunc(t.edges, light) }
		case 1:
			where, meets = "any(e IN r WHERE e.w = 0)", func(t trail) bool { return slices.ContainsFunc(t.edges, light) }
		}

		var every, pairs, shortest, lengths []string
		for a := range nodes {
			trails := slices.DeleteFunc(allTrails(edges, trail{end: a}, arrow), func(t trail) bool {
				return len(t.edges) < least || len(t.edges) > most || !meets(t)
			})
			slices.SortStableFunc(trails, func(x, y trail) int { return len(x.edges) - len(y.edges) })
			best := map[int]int{}
			for _, t := range trails {
				pair := fmt.Sprint(a, ", ", t.end)
				row := pair + ", " + strings.ReplaceAll(fmt.Sprint(t.edges), " ", ", ")
				every, pairs = append(every, row), append(pairs, pair)
				if length, known := best[t.end]; (a != t.end || least == 0) && (!known || length == len(t.edges)) {
					best[t.end], shortest, lengths = len(t.edges), append(shortest, row), append(lengths, fmt.Sprint(pair, ", ", len(t.edges)))
				}
			}
		}
		pattern := "(a)" + fmt.Sprintf(arrow, fmt.Sprintf("r*%d..%d", least, most)) + "(b)"
		for text, want := range map[string][]string{
			"MATCH %s WHERE %s RETURN a.id, b.id, [e IN r | e.i]":                                      every,
			"MATCH (b) WITH b LIMIT 99 MATCH %s WHERE %s RETURN a.id, b.id, [e IN r | e.i]":            every,
			"MATCH (a), (b) WITH * LIMIT 99 MATCH %s WHERE %s RETURN a.id, b.id, [e IN r | e.i]":       every,
			"MATCH %s WHERE %s RETURN DISTINCT a.id, b.id":                                             pairs,
			"MATCH (a), (b) WHERE EXISTS { MATCH %s WHERE %s } RETURN a.id, b.id":                      pairs,
			"MATCH p = allShortestPaths(%s) WHERE %s RETURN a.id, b.id, [e IN relationships(p) | e.i]": shortest,
			"MATCH p = shortestPath(%s) WHERE %s RETURN a.id, last(nodes(p)).id, length(p)":            lengths,
		} {
			text, want = fmt.Sprintf(text, pattern, where), slices.Compact(slices.Sorted(slices.Values(want)))
			if got := db.answer(text, false); !slices.Equal(got, want) {
				t.Fatalf("seed %d, %v: %s\n got: %q\nwant: %q", seed, edges, text, got, want)
			}
		}
	}
}

func TestPathsMayBeVeryLong(t *testing.T) {
	db := newTestDB(t, "CREATE CONSTRAINT FOR (n:N) REQUIRE n.id IS UNIQUE", "UNWIND range(0, 30000) AS i CREATE (:N {id: i})",
		"MATCH (a:N), (b:N {id: a.id + 1}) CREATE (a)-[:NEXT]->(b)")
	db.expect("MATCH p = (:N {id: 0})-[*]-(:N {id: 30000}) RETURN length(p)", "30000")
	db.expect("MATCH (:N {id: 0})-[*]->(n) RETURN count(*)", "30000")
	db.expect("MATCH p = shortestPath((:N {id: 30000})-[*]-(:N {id: 0})) RETURN length(p), nodes(p)[1].id", "30000, 29999")
}
