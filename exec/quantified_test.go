package exec

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

// route is a trail with the nodes along it.
type route struct{ nodes, edges []int }

// body is what a quantifier repeats, with a model of it.
type body struct {
	text   string
	arrows string // for each relationship: >, < or -
	fits   func(nodes []int, edges []edge) bool
}

// An edge's type is U if its weight is 3, and otherwise T. A node has the label L if its id is not 0.
var bodies = []body{
	{"(x)-[r]->(y)", ">", func([]int, []edge) bool { return true }},
	{"(x)-[r:T]-(y)", "-", func(_ []int, e []edge) bool { return e[0].weight != 3 }},
	{"(x)-[r:!U WHERE r.w > 0]-(y)", "-", func(_ []int, e []edge) bool { return e[0].weight == 1 || e[0].weight == 2 }},
	{"(x)-[r]-(y:L)", "-", func(n []int, _ []edge) bool { return n[1] != 0 }},
	{"(x)-[r]-(y) WHERE (x.id + 1) % 3 <> y.id % 3", "-", func(n []int, _ []edge) bool { return (n[0]+1)%3 != n[1]%3 }},
	{"(x:L)<-[r]-(y WHERE y.id <> 1)", "<", func(n []int, _ []edge) bool { return n[0] != 0 && n[1] != 1 }},
	{"(x)-[r]->()<--(y)", "><", func([]int, []edge) bool { return true }},
	{"(x)-[r:T]-(:L)-[s]-(y) WHERE r.w <= s.w", "--", func(n []int, e []edge) bool {
		return e[0].weight != 3 && n[1] != 0 && e[0].weight <= e[1].weight
	}},
	{"(x)-[r]-(y)--(x)", "--", func(n []int, _ []edge) bool { return n[0] == n[2] }},
	{"(x)-[r]-()-->()--(y) WHERE x.id <> y.id", "->-", func(n []int, _ []edge) bool { return n[0] != n[3] }},
}

// repeats reports whether a route is the body over and over.
func (b body) repeats(r route, edges []edge) bool {
	legs := len(b.arrows)
	if len(r.edges)%legs != 0 {
		return false
	}
	for i, e := range r.edges {
		arrow := b.arrows[i%legs]
		if arrow == '>' && edges[e].from != r.nodes[i] || arrow == '<' && edges[e].to != r.nodes[i] {
			return false
		}
	}
	for i := 0; i < len(r.edges); i += legs {
		if !b.fits(r.nodes[i:i+legs+1], collect(r.edges[i:i+legs], func(e int) edge { return edges[e] })) {
			return false
		}
	}
	return true
}

// allRoutes lists every trail of a graph in both directions, shortest first.
func allRoutes(nodes int, edges []edge) (routes []route) {
	for start := range nodes {
		for _, t := range allTrails(edges, trail{end: start}, "-[%s]-") {
			r := route{[]int{start}, t.edges}
			for i, e := range t.edges {
				r.nodes = append(r.nodes, edges[e].from+edges[e].to-r.nodes[i])
			}
			routes = append(routes, r)
		}
	}
	slices.SortStableFunc(routes, func(a, b route) int { return len(a.edges) - len(b.edges) })
	return routes
}

func (r route) ends() string { return fmt.Sprint(r.nodes[0], ", ", r.nodes[len(r.edges)]) }

func (r route) length() string { return fmt.Sprint(r.ends(), ", ", len(r.edges)) }

func (r route) whole() string { return r.ends() + ", " + spell(r.edges) }

func spell(list []int) string { return strings.ReplaceAll(fmt.Sprint(list), " ", ", ") }

// shortestRoutes keeps the first count routes between each two ends, or those of the first count lengths.
func shortestRoutes(routes []route, count int, groups bool) (kept []route) {
	lengths := map[string][]int{}
	for _, r := range routes {
		seen := lengths[r.ends()]
		seen = append(seen, len(r.edges))
		if groups {
			seen = slices.Compact(seen)
		}
		lengths[r.ends()] = seen
		if len(seen) <= count {
			kept = append(kept, r)
		}
	}
	return kept
}

func keep(routes []route, wanted func(route) bool) []route {
	return slices.DeleteFunc(slices.Clone(routes), func(r route) bool { return !wanted(r) })
}

func TestQuantifiedPathsAgainstBruteForce(t *testing.T) {
	const nodes = 6
	for seed := range *graphs * 30 {
		g := newGenerator(seed)
		db := newTestDB(t, "CREATE ({id: 0})", fmt.Sprintf("UNWIND range(1, %d) AS i CREATE (:L {id: i})", nodes-1))
		edges := make([]edge, 4+g.IntN(5))
		for i := range edges {
			e := edge{g.IntN(nodes), g.IntN(nodes), g.IntN(4)}
			edges[i] = e
			db.rows(fmt.Sprintf("MATCH (a {id: %d}), (b {id: %d}) CREATE (a)-[:%c {i: %d, w: %d}]->(b)", e.from, e.to, "TTTU"[e.weight], i, e.weight))
		}
		b, count := bodies[seed%len(bodies)], 1+g.IntN(4)
		quantifiers := map[string][2]int{"+": {1, 99}, "*": {0, 99}, "{2}": {2, 2}, "{1,3}": {1, 3}, "{,2}": {0, 2}, "{2,}": {2, 99}}
		quantifier := g.pick(slices.Sorted(maps.Keys(quantifiers))...)
		legs, bounds := len(b.arrows), quantifiers[quantifier]
		matches := func(r route) bool {
			return len(r.edges) >= bounds[0]*legs && len(r.edges) <= bounds[1]*legs && b.repeats(r, edges)
		}
		every := allRoutes(nodes, edges)
		routes := keep(every, matches)
		hasFirstEdge := func(r route) bool { return slices.Contains(r.edges, 0) }
		avoidsFirstEdge := func(r route) bool { return !hasFirstEdge(r) }
		variables := func(r route) string {
			var firstNodes, firstEdges []int
			for i := 0; i < len(r.edges); i += legs {
				firstNodes, firstEdges = append(firstNodes, r.nodes[i]), append(firstEdges, r.edges[i])
			}
			return r.ends() + ", " + spell(firstNodes) + ", " + spell(firstEdges)
		}
		pairs := collect(shortestRoutes(routes, 1, false), route.ends)
		const (
			whole   = " RETURN a.id, b.id, [e IN relationships(p) | e.i]"
			lengths = " RETURN a.id, b.id, length(p)"
			grouped = " RETURN a.id, b.id, [n IN x | n.id], [e IN r | e.i]"
			has     = " WHERE any(e IN relationships(p) WHERE e.i = 0)"
			avoids  = " WHERE none(e IN relationships(p) WHERE e.i = 0)"
		)
		cases := map[string][]string{
			"MATCH p = PATTERN" + whole:                                          collect(routes, route.whole),
			"MATCH (b) WITH b LIMIT 99 MATCH PATTERN" + grouped:                  collect(routes, variables),
			"MATCH (a), (b) WITH * LIMIT 99 MATCH PATTERN" + grouped:             collect(routes, variables),
			"MATCH PATTERN RETURN DISTINCT a.id, b.id":                           pairs,
			"MATCH (b) WITH b LIMIT 99 MATCH PATTERN RETURN DISTINCT a.id, b.id": pairs,
			"MATCH (a), (b) WHERE EXISTS { PATTERN } RETURN a.id, b.id":          pairs,
			"MATCH ANY PATTERN RETURN a.id, b.id":                                pairs,
			"MATCH p = ANY SHORTEST PATTERN" + lengths:                           collect(shortestRoutes(routes, 1, false), route.length),
			"MATCH ALL SHORTEST PATTERN" + grouped:                               collect(shortestRoutes(routes, 1, true), variables),
			"MATCH p = SHORTEST COUNT PATTERN" + lengths:                         collect(shortestRoutes(routes, count, false), route.length),
			"MATCH p = SHORTEST COUNT GROUPS PATTERN" + whole:                    collect(shortestRoutes(routes, count, true), route.whole),
			"MATCH p = SHORTEST COUNT GROUPS PATTERN" + has + whole:              collect(keep(shortestRoutes(routes, count, true), hasFirstEdge), route.whole),
			"MATCH p = ALL SHORTEST PATTERN" + avoids + whole:                    collect(keep(shortestRoutes(routes, 1, true), avoidsFirstEdge), route.whole),
			"MATCH SHORTEST COUNT (p = PATTERN" + has + ")" + lengths:            collect(shortestRoutes(keep(routes, hasFirstEdge), count, false), route.length),
			"MATCH ALL SHORTEST (p = PATTERN" + avoids + ")" + whole:             collect(shortestRoutes(keep(routes, avoidsFirstEdge), 1, true), route.whole),
		}
		extended := keep(every, func(r route) bool {
			last := len(r.edges) - 1
			return last >= 0 && matches(route{r.nodes[:last+1], r.edges[:last]})
		})
		cases["MATCH p = (a) GROUP ()--(b)"+whole] = collect(extended, route.whole)
		if bounds[1] < 99 {
			cases["MATCH p = SHORTEST COUNT (a) GROUP ()--(b)"+lengths] = collect(shortestRoutes(extended, count, false), route.length)
			cases["MATCH p = SHORTEST COUNT GROUPS (a) GROUP ()--(b)"+has+whole] = collect(keep(shortestRoutes(extended, count, true), hasFirstEdge), route.whole)
		}
		group := "(" + b.text + ")" + quantifier
		fill := strings.NewReplacer("PATTERN", "(a) "+group+" (b)", "GROUP ", group+" ", "COUNT", fmt.Sprint(count))
		for text, want := range cases {
			text = fill.Replace(text)
			slices.Sort(want)
			for _, db := range []*testDB{db, db.with(plain)} {
				if got := db.answer(text, false); !slices.Equal(got, want) {
					t.Fatalf("seed %d, %v: %s\n got: %q\nwant: %q", seed, edges, text, got, want)
				}
			}
		}
	}
}

func TestQuantifiersPlanAsLengthsDo(t *testing.T) {
	db := newTestDB(t)
	for quantified, starred := range map[string]string{
		"MATCH (a)-[r:T]->{1,3}(b) RETURN r":                   "MATCH (a)-[r:T*1..3]->(b) RETURN r",
		"MATCH (a)<-[r]-+(b) RETURN DISTINCT b":                "MATCH (a)<-[r*]-(b) RETURN DISTINCT b",
		"MATCH (a) (()-[r]-())* (b) RETURN b":                  "MATCH (a)-[r*0..]-(b) RETURN b",
		"MATCH p = SHORTEST 1 (a)-[r]->{,4}(b) RETURN p":       "MATCH p = shortestPath((a)-[r*0..4]->(b)) RETURN p",
		"MATCH p = ALL SHORTEST PATHS (a)-[r]-{2}(b) RETURN p": "MATCH p = allShortestPaths((a)-[r*2]-(b)) RETURN p",
	} {
		if got, want := db.plan(quantified), db.plan(starred); got != want {
			t.Errorf("%s:\n%s\nwant:\n%s", quantified, got, want)
		}
	}
}

func TestQuantifiedPatternsAmongOtherParts(t *testing.T) {
	db := newTestDB(t, "CREATE ({id: 1})-[:T {w: 1}]->({id: 2})-[:T {w: 2}]->({id: 3})-[:U {w: 3}]->({id: 4})")
	db.expect("MATCH ({id: 1}) ((x)-[:T]->())+ (()-[:U]->(y)){1} RETURN [n IN x + y | n.id]", "[1, 2, 4]")
	db.expect("MATCH (a) (()-[r]->() WHERE r.w >= last.w - 1)+ ()-[last:U]->() RETURN a.id", "2")
	db.expect("MATCH p = ({id: 1})-->(b) MATCH (b) (()--(y) WHERE NOT y IN nodes(p))+ (c) RETURN c.id", "3; 4")
	db.expect("MATCH ({id: 1}) ((x)-->()){1} (b) MATCH (b) (()--(y) WHERE NOT y IN x)+ (c) RETURN c.id", "3; 4")
	db.expect("MATCH ({id: 1})-->{0}(b) RETURN b.id", "1")
	db.expect("UNWIND [1, 2] AS most MATCH ANY ({id: 1})-[r WHERE r.w <= most]->+(b) RETURN most, count(*)", "1, 1; 2, 2")
	db.expect("MATCH (a) WHERE (a)-[:T]-{2}() AND (a)-->+({id: 3}) RETURN a.id", "1")
	db.expect("MATCH (a {id: 4}) OPTIONAL MATCH p = SHORTEST 1 (a)-->{1,2}()-->() RETURN a.id, p", "4, null")
	db.expect("MATCH (a)-[r]->(b) MATCH ANY (b)-[r]->(a) RETURN count(*)", "0")
	db.expect("MATCH p = ANY 2 (q = ({id: 1})-->+() WHERE length(q) = 3) RETURN p = q", "true")
	for text, want := range map[string]string{
		"MATCH p = ((a)-->(b) WHERE length(p) > 1)+ RETURN p": "not yet known",
		"MATCH (a) ((a)-->(b))+ RETURN a":                     "already declared",
		"MATCH ((a)-->(b))+ RETURN a.id":                      "has no properties",
		"MATCH ((a)-->+(b))+ RETURN a":                        "variable length of its own",
		"MATCH ((a))+ RETURN a":                               "needs a relationship",
		"MATCH ANY (a)-->+(b), (c) RETURN a":                  "MATCH of its own",
		"MATCH ANY (a)-->+(b)-->(c) RETURN a":                 "upper bound",
		"MATCH SHORTEST 0 (a)-->+(b) RETURN a":                "1 or more",
		"MATCH (a)-->{3,1}(b) RETURN a":                       "above its upper bound",
		"MATCH (a) (b) RETURN a":                              "between these two nodes",
		"CREATE (a)-[:T]->{2}(b)":                             "cannot be created",
		"CREATE ((a) WHERE false)":                            "nor a WHERE",
	} {
		if _, err := db.try(t.Context(), text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

// A search for a second path must not list the trails of a dense region from which it cannot return.
func TestShortestPathsLeaveDeadEndsAlone(t *testing.T) {
	db := newTestDB(t, "UNWIND range(1, 30) AS i CREATE (:Core {id: i})", "MATCH (a:Core), (b:Core) WHERE a.id < b.id CREATE (a)-[:T]->(b)",
		"MATCH (c:Core {id: 1}) CREATE (:Start)-[:T]->(fork)-[:T]->(:End), (fork)-[:T]->(c)")
	db.expect("MATCH p = SHORTEST 2 (:Start)--+(:End) RETURN length(p)", "2")
	db.expect("MATCH p = SHORTEST 3 (:Start)--+(:Core {id: 2}) RETURN length(p)", "3; 4; 4")
	db.expect("MATCH p = ANY (a:Start)--+(a) RETURN length(p)", "")
}
