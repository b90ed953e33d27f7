package algorithms_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
	"github.com/cgdb/cgdb/internal/diag"
)

// tiny is a random graph whose sets of nodes are bit masks.
type tiny struct {
	*graph.Graph
	random  *rand.Rand
	out, in []uint
}

// eachTiny tries graphs of up to most nodes. Some nodes copy an earlier one's links, which makes twins and modules.
func eachTiny(t *testing.T, most int, directed bool, test func(g tiny) (got, want any)) {
	t.Helper()
	for seed := range uint64(400) {
		random := rand.New(rand.NewPCG(seed, 9))
		n, density, copying := random.IntN(most+1), random.Float64(), random.Float64()
		g := tiny{random: random, out: make([]uint, n), in: make([]uint, n)}
		var edges []graph.Edge
		link := func(u, v int, wanted bool) {
			if wanted {
				g.out[u], g.in[v] = g.out[u]|1<<v, g.in[v]|1<<u
				edges = append(edges, graph.Edge{Source: uint32(u), Target: uint32(v), Weight: 0.5 + random.Float64()})
			}
		}
		order := random.Perm(n)
		for i, v := range order {
			model, copies := order[random.IntN(max(i, 1))], random.Float64() < copying
			for _, u := range order[:i] {
				to, from := random.Float64() < density, random.Float64() < density
				if copies && u != model {
					to, from = holds(g.out[model], u), holds(g.in[model], u)
				}
				link(v, u, to)
				link(u, v, directed && from || !directed && to)
			}
		}
		g.Graph = graphtest.Build(t, n, edges, directed)
		if got, want := test(g); fmt.Sprint(got) != fmt.Sprint(want) {
			t.Fatalf("seed %d, links %b:\ngot  %v\nwant %v", seed, g.out, got, want)
		}
	}
}

func holds(set uint, v int) bool { return set>>v&1 != 0 }

func maskOf(nodes []uint32) (set uint) {
	for _, v := range nodes {
		set |= 1 << v
	}
	return set
}

func (g tiny) all() uint { return 1<<g.N() - 1 }

func (g tiny) where(keep func(v int) bool) (set uint) {
	for v := range g.N() {
		if keep(v) {
			set |= 1 << v
		}
	}
	return set
}

// split half the time marks a random side, and keeps only the links from it to the rest.
func (g tiny) split() (marks []bool) {
	if g.random.IntN(2) == 0 {
		return nil
	}
	side, marks := g.random.UintN(g.all()+1), make([]bool, g.N())
	for v := range marks {
		links := g.out[v] | g.in[v]
		marks[v] = holds(side, v)
		if marks[v] {
			g.out[v], g.in[v] = links&^side, 0
		} else {
			g.out[v], g.in[v] = 0, links&side
		}
	}
	return marks
}

func (g tiny) groupBy(same func(u, v int) bool) cluster.Partition {
	groups := cluster.NewUnionFind(g.N())
	for u := range g.N() {
		for v := range u {
			if same(u, v) {
				groups.Union(uint32(u), uint32(v))
			}
		}
	}
	return groups.Partition()
}

func TestKCoreMatchesTheDefinition(t *testing.T) {
	eachTiny(t, 9, false, func(g tiny) (got, want any) {
		cores, k := make([]int64, g.N()), g.random.IntN(4)+1
		for set := range g.all() + 1 {
			least := g.N()
			for v := range g.N() {
				if holds(set, v) {
					least = min(least, bits.OnesCount(g.out[v]&set))
				}
			}
			for v := range g.N() {
				if holds(set, v) {
					cores[v] = max(cores[v], int64(least))
				}
			}
		}
		shells, err := algorithms.KCore(t.Context(), g.Graph, algorithms.KCoreOptions{})
		pieces, err2 := algorithms.KCore(t.Context(), g.Graph, algorithms.KCoreOptions{K: k})
		var labels []int64
		for _, shell := range shells.Partition {
			labels = append(labels, shells.IDs[shell])
		}
		inCore := g.groupBy(func(u, v int) bool { return holds(g.out[u], v) && min(cores[u], cores[v]) >= int64(k) })
		return []any{labels, pieces.Partition, errors.Join(err, err2)}, []any{cores, inCore, nil}
	})
}

func TestRolesMatchTheDefinition(t *testing.T) {
	for _, equivalence := range []algorithms.Equivalence{algorithms.Structural, algorithms.Equitable, algorithms.Regular} {
		for _, directed := range []bool{false, true} {
			eachTiny(t, 14, directed, func(g tiny) (got, want any) {
				options, roles := algorithms.RolesOptions{Equivalence: equivalence}, make(cluster.Partition, g.N())
				if side := g.random.Uint() & g.random.Uint(); side%2 == 0 {
					roles = g.groupBy(func(u, v int) bool { return holds(side, u) == holds(side, v) })
					options.Colors = roles
				}
				alike := func(links []uint, u, v int) bool {
					if equivalence == algorithms.Structural {
						return (links[u]^links[v])&^(1<<u|1<<v) == 0 && holds(links[u], v) == holds(links[v], u)
					}
					return !slices.ContainsFunc(roles.Cover(), func(role []uint32) bool {
						a, b := bits.OnesCount(links[u]&maskOf(role)), bits.OnesCount(links[v]&maskOf(role))
						return a != b && (equivalence == algorithms.Equitable || a*b == 0)
					})
				}
				for count := -1; count != roles.Count(); {
					count = roles.Count()
					roles = g.groupBy(func(u, v int) bool { return roles[u] == roles[v] && alike(g.out, u, v) && alike(g.in, u, v) })
				}
				result, err := algorithms.Roles(t.Context(), g.Graph, options)
				return []any{result.Partition, err}, []any{roles, nil}
			})
		}
	}
}

func TestModulesMatchTheDefinition(t *testing.T) {
	type entry struct {
		kind   string
		parent uint
	}
	eachTiny(t, 10, false, func(g tiny) (any, any) {
		var all, strong []uint
		for set := range g.all() + 1 {
			splitters := g.where(func(v int) bool { return g.out[v]&set != 0 && g.out[v]&set != set })
			if bits.OnesCount(set) > 1 && splitters&^set == 0 {
				all = append(all, set)
			}
		}
		for _, a := range all {
			if !slices.ContainsFunc(all, func(b uint) bool { return a&b != 0 && a&b != a && a&b != b }) {
				strong = append(strong, a)
			}
		}
		got, want := map[uint]entry{}, map[uint]entry{}
		for i, set := range strong {
			e := entry{kind: "prime"}
			for kind, linked := range map[string]bool{"parallel": true, "series": false} {
				pieces := g.groupBy(func(u, v int) bool { return holds(set, u) && holds(set, v) && holds(g.out[u], v) == linked })
				if pieces.Count() > 1+g.N()-bits.OnesCount(set) {
					e.kind = kind
				}
			}
			if j := slices.IndexFunc(strong[i+1:], func(other uint) bool { return set&^other == 0 }); j >= 0 {
				e.parent = strong[i+1+j]
			}
			want[set] = e
		}
		modules, err := algorithms.Modules(t.Context(), g.Graph)
		for _, m := range modules {
			e := entry{kind: m.Kind}
			if m.Parent >= 0 {
				e.parent = maskOf(modules[m.Parent].Nodes)
			}
			got[maskOf(m.Nodes)] = e
		}
		return []any{got, len(modules), err}, []any{want, len(want), nil}
	})
}

// A path takes n/2 rounds of naive refinement, and a star n nested steps of decomposition.
func TestPathsAndStarsAreQuick(t *testing.T) {
	const n = 100_000
	var path, star []graph.Edge
	for v := range uint32(n - 1) {
		path, star = append(path, graph.Edge{Source: v, Target: v + 1, Weight: 1}), append(star, graph.Edge{Target: v + 1, Weight: 1})
	}
	for i, edges := range [][]graph.Edge{path, star} {
		g := graphtest.Build(t, n, edges, false)
		roles, err := algorithms.Roles(t.Context(), g, algorithms.RolesOptions{Equivalence: algorithms.Equitable})
		modules, err2 := algorithms.Modules(t.Context(), g)
		if errors.Join(err, err2) != nil || roles.Partition.Count() != []int{n / 2, 2}[i] || len(modules) != i+1 {
			t.Errorf("got %d roles, %d modules, %v and %v", roles.Partition.Count(), len(modules), err, err2)
		}
	}
}

func TestBicliquesMatchTheDefinition(t *testing.T) {
	for _, directed := range []bool{false, true} {
		eachTiny(t, 11, directed, func(g tiny) (any, any) {
			o := algorithms.BicliquesOptions{Left: g.split(), MinLeft: g.random.IntN(4), MinRight: g.random.IntN(4)}
			name := func(left, right uint) [2]uint {
				if o.Left == nil && !directed {
					return [2]uint{min(left, right), max(left, right)}
				}
				return [2]uint{left, right}
			}
			got, want := map[[2]uint]int{}, map[[2]uint]int{}
			for left := range g.all() + 1 {
				right := g.where(func(v int) bool { return g.in[v]&left == left })
				closed := left == g.where(func(v int) bool { return g.out[v]&right == right })
				if closed && bits.OnesCount(left) >= max(o.MinLeft, 1) && bits.OnesCount(right) >= max(o.MinRight, 1) {
					want[name(left, right)] = 1
				}
			}
			err := algorithms.Bicliques(t.Context(), g.Graph, o, func(left, right []uint32) error {
				if len(left) >= o.MinLeft && slices.IsSorted(left) && slices.IsSorted(right) {
					got[name(maskOf(left), maskOf(right))]++
				}
				return nil
			})
			return []any{got, err}, []any{want, nil}
		})
	}
}

func TestProjectionMatchesTheDefinition(t *testing.T) {
	weightings := []algorithms.Weighting{algorithms.SharedCount, algorithms.Jaccard, algorithms.Overlap, algorithms.Cosine, algorithms.Newman}
	for _, directed := range []bool{false, true} {
		eachTiny(t, 14, directed, func(g tiny) (any, any) {
			which := g.random.IntN(len(weightings))
			o := algorithms.ProjectOptions{
				Onto: g.split(), Sources: g.random.IntN(2) == 0, Weighting: weightings[which],
				MinWeight: g.random.Float64(), MaxDegree: g.random.IntN(8),
			}
			middles, members := g.in, g.out
			if o.Onto != nil || o.Sources {
				middles, members = members, middles
			}
			kept := g.where(func(v int) bool { return o.MaxDegree == 0 || bits.OnesCount(members[v]) <= o.MaxDegree })
			size := func(set uint) float64 { return float64(bits.OnesCount(set & kept)) }
			var got, want []string
			for v, b := range middles {
				for u, a := range middles[:v] {
					shared, newman := size(a&b), 0.0
					for w := range g.N() {
						if holds(a&b&kept, w) {
							newman += 1 / float64(bits.OnesCount(members[w])-1)
						}
					}
					weight := []float64{shared, shared / size(a|b), shared / min(size(a), size(b)), shared / math.Sqrt(size(a)*size(b)), newman}[which]
					if shared > 0 && weight >= o.MinWeight {
						want = append(want, fmt.Sprintf("%d-%d:%.12g", u, v, weight))
					}
				}
			}
			err := algorithms.Project(t.Context(), g.Graph, o, func(e graph.Edge) error {
				got = append(got, fmt.Sprintf("%d-%d:%.12g", e.Source, e.Target, e.Weight))
				return nil
			})
			slices.Sort(got)
			slices.Sort(want)
			return []any{got, err}, []any{want, nil}
		})
	}
}

func TestPolishingMatchesTheDefinition(t *testing.T) {
	eachTiny(t, 14, false, func(g tiny) (any, any) {
		o := algorithms.PolishOptions{Threshold: float64(1+g.random.IntN(10)) / 10, Rounds: 1 + g.random.IntN(5)}
		if g.random.IntN(2) == 0 {
			o.Threshold, o.CommonNeighbors = 0, 1+g.random.IntN(8)
		}
		links, rounds, converged := g.out, 0, false
		for ; rounds < o.Rounds && !converged; rounds++ {
			next := make([]uint, g.N())
			for u := range next {
				next[u] = g.where(func(v int) bool {
					a, b := links[u]|1<<u, links[v]|1<<v
					if o.CommonNeighbors > 0 {
						return u != v && bits.OnesCount(a&b) >= o.CommonNeighbors
					}
					return u != v && float64(bits.OnesCount(a&b))/float64(bits.OnesCount(a|b)) >= o.Threshold
				})
			}
			links, converged = next, slices.Equal(links, next)
		}
		p, err := algorithms.Polish(t.Context(), g.Graph, o)
		var got []uint
		for v := range uint32(g.N()) {
			got = append(got, maskOf(p.Graph.Neighbors(v)))
		}
		return []any{got, p.Rounds, p.Converged, err}, []any{links, rounds, converged, nil}
	})
}

func TestStructureSearchesStopWhenTold(t *testing.T) {
	g := cocktailParty(t, 100) // which has over 2^49 bicliques
	searches := map[string]func(context.Context, algorithms.Common, error) error{
		"bicliques": func(ctx context.Context, c algorithms.Common, answer error) error {
			return algorithms.Bicliques(ctx, g, algorithms.BicliquesOptions{Common: c}, func(_, _ []uint32) error { return answer })
		},
		"project": func(ctx context.Context, c algorithms.Common, answer error) error {
			return algorithms.Project(ctx, g, algorithms.ProjectOptions{Common: c}, func(graph.Edge) error { return answer })
		},
		"polish": func(ctx context.Context, c algorithms.Common, _ error) error {
			_, err := algorithms.Polish(ctx, g, algorithms.PolishOptions{Common: c})
			return err
		},
	}
	for name, search := range searches {
		ctx, cancel := context.WithCancel(t.Context())
		if err := search(ctx, algorithms.Common{Progress: func(string, int64, int64) { cancel() }}, nil); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: cancelling gave %v", name, err)
		}
		if err := search(t.Context(), algorithms.Common{}, io.EOF); name != "polish" && !errors.Is(err, io.EOF) {
			t.Errorf("%s: stopping gave %v", name, err)
		}
		if err := search(t.Context(), algorithms.Common{Memory: 1000}, nil); name != "project" && !errors.Is(err, diag.Limit) {
			t.Errorf("%s: too little memory gave %v", name, err)
		}
	}
}

// Tiny graphs fill only one block of work, and have no hubs for polishing to skip.
func TestSharedNeighboursBesideHubs(t *testing.T) {
	const n, hubs, threshold = 1400, 3, 0.45
	random := rand.New(rand.NewPCG(1, 0))
	var edges []graph.Edge
	for v := uint32(hubs); v < n; v++ {
		for u := range v {
			if u < hubs && random.IntN(5) > 0 || v-u < 6 && random.IntN(2) == 0 {
				edges = append(edges, graph.Edge{Source: u, Target: v, Weight: 1})
			}
		}
	}
	g, err := graph.New(n, edges)
	if err != nil {
		t.Fatal(err)
	}
	var shared, alike, many, got []graph.Edge
	for v := range uint32(n) {
		linked := make([]float64, n)
		for _, u := range g.Neighbors(v) {
			linked[u] = 1
		}
		for u := v + 1; u < n; u++ {
			count := 0.0
			for _, w := range g.Neighbors(u) {
				count += linked[w]
			}
			if count >= 4 {
				shared = append(shared, graph.Edge{Source: v, Target: u, Weight: count})
			}
			count += 2 * linked[u]
			if count >= 5 {
				many = append(many, graph.Edge{Source: v, Target: u, Weight: count})
			}
			if similarity := count / (float64(g.Degree(v)+g.Degree(u)+2) - count); similarity >= threshold {
				alike = append(alike, graph.Edge{Source: v, Target: u, Weight: similarity})
			}
		}
	}
	err = algorithms.Project(t.Context(), g, algorithms.ProjectOptions{MinWeight: 4}, func(e graph.Edge) error {
		got = append(got, e)
		return nil
	})
	if !slices.IsSortedFunc(got, func(a, b graph.Edge) int { return int(a.Source) - int(b.Source) }) {
		t.Error("the sources fall")
	}
	if projected, _ := graph.New(n, got); err != nil || !slices.Equal(projected.Pairs(), shared) {
		t.Errorf("the projection has %d edges and %v, want %d", len(got), err, len(shared))
	}
	polished, err := algorithms.Polish(t.Context(), g, algorithms.PolishOptions{Threshold: threshold, Rounds: 1})
	if err != nil || !slices.Equal(polished.Graph.Pairs(), alike) {
		t.Errorf("polishing differs from the definition: %v", err)
	}
	polished, err = algorithms.Polish(t.Context(), g, algorithms.PolishOptions{CommonNeighbors: 5, Rounds: 1})
	if err != nil || !slices.Equal(polished.Graph.Pairs(), many) {
		t.Errorf("polishing by a count differs from the definition: %v", err)
	}
}

func TestPolishingByTooLowACountIsRefusedBeforeItsLongRounds(t *testing.T) {
	const n = 6000
	var edges []graph.Edge
	for v := uint32(2); v < n; v++ { // two hubs over a tree
		for _, u := range []uint32{0, 1, v/2 + 1} {
			edges = append(edges, graph.Edge{Source: v, Target: u, Weight: 1})
		}
	}
	g, _ := graph.New(n, append(edges, graph.Edge{Source: 0, Target: 1, Weight: 1}))
	o := algorithms.PolishOptions{CommonNeighbors: 3}
	o.Progress = func(stage string, _, _ int64) { t.Fatalf("it began %s", stage) }
	if _, err := algorithms.Polish(t.Context(), g, o); !errors.As(err, new(*algorithms.TooLargeError)) {
		t.Errorf("got %v", err)
	}
	if p, err := algorithms.Polish(t.Context(), g, algorithms.PolishOptions{CommonNeighbors: 5}); err != nil || !p.Converged {
		t.Errorf("a higher count gives %v", err)
	}
}
