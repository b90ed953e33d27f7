package metric_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
	"github.com/cgdb/cgdb/algorithms/metric"
)

func expectNear(t *testing.T, what string, got, want float64) {
	t.Helper()
	if math.IsNaN(got) != math.IsNaN(want) || math.Abs(got-want) > 1e-9 {
		t.Fatalf("%s is %v, want %v", what, got, want)
	}
}

func randomCover(random *rand.Rand, n int, overlapping bool) (cover cluster.Cover) {
	count := 1 + random.IntN(5)
	if !overlapping {
		labels := make([]uint32, n)
		for v := range labels {
			labels[v] = uint32(random.IntN(min(count, n)))
		}
		return cluster.Renumber(labels).Cover()
	}
	for range count {
		var members []uint32
		for _, v := range random.Perm(n)[:1+random.IntN(n)] {
			members = append(members, uint32(v))
		}
		cover = append(cover, slices.Sorted(slices.Values(members)))
	}
	return cover
}

// in is 1 for a member and 0 for any other node.
func in(members []uint32, v uint32) float64 {
	if slices.Contains(members, v) {
		return 1
	}
	return 0
}

func inCommon(cover cluster.Cover, u, v uint32) (count float64) {
	for _, members := range cover {
		count += in(members, u) * in(members, v)
	}
	return count
}

func TestMeasuresEqualTheirDefinitions(t *testing.T) {
	for seed := range uint64(200) {
		const n = 12
		directed, edges := seed%2 == 0, graphtest.RandomEdges(seed, n, 25, seed%3 > 0)
		g, cover := graphtest.Build(t, n, edges, directed), randomCover(rand.New(rand.NewPCG(seed, 1)), n, seed%4 < 2)
		communities, _ := metric.Communities(t.Context(), g, cover, 0)
		quality, _ := metric.Overall(t.Context(), g, cover, 1.5, 0)
		var total, covered, ratioCut, modularity float64
		links, found := map[[2]int]float64{}, map[[2]int]float64{}
		for _, e := range edges {
			total += e.Weight
			covered += e.Weight * min(1, inCommon(cover, e.Source, e.Target))
		}
		for i, members := range cover {
			var internal, cut float64
			var surplus [n]float64
			for _, e := range edges {
				ends := in(members, e.Source) + in(members, e.Target)
				internal, cut = internal+e.Weight*math.Floor(ends/2), cut+e.Weight*math.Mod(ends, 2)
				surplus[e.Source] += e.Weight * (2*ends - 3)
				surplus[e.Target] += e.Weight * (2*ends - 3)
				for j, others := range cover {
					if inCommon(cover, e.Source, e.Target) == 0 {
						pair := [2]int{i, j}
						if !directed {
							pair = [2]int{min(i, j), max(i, j)}
						}
						links[pair] += e.Weight * in(members, e.Source) * in(others, e.Target)
					}
				}
			}
			c := communities[i]
			expectNear(t, "internal", c.Internal, internal)
			expectNear(t, "cut", c.Cut, cut)
			volume := 2*internal + cut
			if cut > 0 {
				expectNear(t, "conductance", c.Conductance, cut/min(volume, 2*total-volume))
			}
			if c.Strong == slices.ContainsFunc(members, func(v uint32) bool { return surplus[v] <= 0 }) || c.Weak != (2*internal > cut) {
				t.Fatalf("seed %d: got %+v", seed, c)
			}
			ratioCut += cut / float64(len(members))
		}
		whole := slices.Clone(cover)
		for v := range uint32(n) {
			if inCommon(cover, v, v) == 0 {
				whole = append(whole, []uint32{v})
			}
		}
		together := func(u, v uint32) float64 {
			return inCommon(whole, u, v) / inCommon(whole, u, u) / inCommon(whole, v, v)
		}
		for _, e := range edges {
			modularity += e.Weight / total * together(e.Source, e.Target)
			for _, f := range edges {
				chance := together(e.Source, f.Target)
				if !directed {
					chance = (chance + together(e.Source, f.Source) + together(e.Target, f.Source) + together(e.Target, f.Target)) / 4
				}
				modularity -= 1.5 * e.Weight * f.Weight / total / total * chance
			}
		}
		expectNear(t, "coverage", quality.Coverage, covered/total)
		expectNear(t, "ratio cut", quality.RatioCut, ratioCut)
		expectNear(t, "modularity", quality.OverlappingModularity, modularity)
		_ = metric.Links(t.Context(), g, cover, func(l metric.Link) error {
			found[[2]int{int(l.Source), int(l.Target)}] = l.Weight
			return nil
		})
		for pair, weight := range links {
			expectNear(t, "a link", found[pair], weight)
		}
	}
}

func TestOmegaAndF1EqualTheirDefinitions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 400 {
		n := 2 + random.IntN(20)
		a, b := randomCover(random, n, trial%2 == 0), randomCover(random, n, trial%4 < 2)
		var inA, inB [6]float64
		var agree, pairs, byChance, f1 float64
		for u := range uint32(n) {
			for v := range u {
				x, y := int(inCommon(a, u, v)), int(inCommon(b, u, v))
				inA[x], inB[y], pairs = inA[x]+1, inB[y]+1, pairs+1
				if x == y {
					agree++
				}
			}
		}
		for count := range inA {
			byChance += inA[count] * inB[count] / pairs
		}
		omega := 1.0
		if agree < pairs {
			omega = (agree - byChance) / (pairs - byChance)
		}
		for _, sides := range [][2]cluster.Cover{{a, b}, {b, a}} {
			for _, x := range sides[0] {
				best := 0.0
				for _, y := range sides[1] {
					both := 0.0
					for _, v := range y {
						both += in(x, v)
					}
					best = max(best, 2*both/float64(len(x)+len(y)))
				}
				f1 += best / float64(2*len(sides[0]))
			}
		}
		got, _ := metric.Compare(t.Context(), a, b, n, 0)
		expectNear(t, "omega", got.Omega, omega)
		expectNear(t, "F1", got.F1, f1)
	}
}

// AMI's chance term is the mean mutual information over all orders of the nodes, and so the mean AMI is 0.
func TestAMIIsZeroOnAverage(t *testing.T) {
	a, b := cluster.Partition{0, 0, 0, 0, 0, 1, 2}, cluster.Partition{0, 0, 0, 0, 1, 1, 2}
	sum := 0.0
	var permute func(from int)
	permute = func(from int) {
		if from == len(b) {
			c, _ := metric.Compare(t.Context(), a.Cover(), b.Cover(), len(a), 1)
			sum += c.AMI
		}
		for i := from; i < len(b); i++ {
			b[from], b[i] = b[i], b[from]
			permute(from + 1)
			b[from], b[i] = b[i], b[from]
		}
	}
	permute(0)
	expectNear(t, "the sum of AMI", sum, 0)
}

// The figures are scikit-learn's, but for VI, which is igraph's, and ONMI, which is NetworKit's.
func TestComparisonsEqualThePeers(t *testing.T) {
	a, b := make(cluster.Partition, 1000), make(cluster.Partition, 1000)
	for v := range a {
		a[v], b[v] = uint32(math.Sqrt(float64(v))), uint32(v/90+v%7/6)
	}
	c, _ := metric.Compare(t.Context(), a.Cover(), b.Cover(), len(a), 0)
	expectNear(t, "NMI", c.NMI, 0.6625912160872)
	expectNear(t, "AMI", c.AMI, 0.6392209130727)
	expectNear(t, "ARI", c.ARI, 0.3827799914989)
	expectNear(t, "VI", c.VI, 1.9351273943578)
	expectNear(t, "ONMI", c.ONMI, 0.1977736000649)
}

func TestAHubInManySmallCommunities(t *testing.T) {
	const blades = 100 // triangles at node 0, whose edges there weigh 2
	var edges []graph.Edge
	var cover cluster.Cover
	for v := uint32(1); v < 2*blades; v += 2 {
		edges = append(edges, graph.Edge{Target: v, Weight: 2}, graph.Edge{Target: v + 1, Weight: 2}, graph.Edge{Source: v, Target: v + 1, Weight: 1})
		cover = append(cover, []uint32{0, v, v + 1})
	}
	g := graphtest.Build(t, 2*blades+1, edges, false)
	communities, _ := metric.Communities(t.Context(), g, cover, 0)
	expectNear(t, "internal", communities[7].Internal, 5)
	expectNear(t, "cut", communities[7].Cut, 4*(blades-1))
	expectNear(t, "modularity", metric.OverlappingModularity(g, cover, 1), (1+4.0/blades)/5-1.0/blades)
}
