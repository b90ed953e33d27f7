package affiliation

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/engine"
	"github.com/cgdb/cgdb/internal/alloc"
)

// absorbRatio is how many times larger a block or column must be than others to take several of them in at once.
const absorbRatio = 4

// block is a part of a partition, which may become the start of a community.
type block struct {
	nodes, edges    float64 // its size, and the edges inside it
	volume, squares float64 // the sums of its degrees and of their squares
}

func (a block) plus(b block, between float64) block {
	return block{a.nodes + b.nodes, a.edges + b.edges + between, a.volume + b.volume, a.squares + b.squares}
}

// viable reports whether a block could be a community as it is.
func (a block) viable() bool { return a.nodes >= fewestMembers }

// seeding is a partition of a graph into blocks.
type seeding struct {
	graph  *graph.Graph
	labels cluster.Partition
	blocks []block
	links  []graph.Edge // between blocks
	sets   cluster.UnionFind
	nodes  float64 // how many nodes have edges
	noise  float64 // the share of edges that run between blocks
}

// finestResolution keeps clear of the resolution at which no two nodes of mean degree would stay together.
func finestResolution(g *graph.Graph) float64 {
	return max(0.4*float64(g.N())*float64(g.N())/float64(max(len(g.Targets), 1)), 1)
}

// partition looks for a partition with about count blocks, or more.
func (s Settings) partition(ctx context.Context, g *graph.Graph, count int) (*seeding, error) {
	finest := finestResolution(g)
	var most *seeding
	for resolution := max(float64(count)/12, 1); ; resolution *= 3 {
		d, err := s.newSeeding(ctx, g, min(resolution, finest))
		if err != nil {
			return nil, err
		}
		if most != nil && d.count() < most.count() {
			return most, nil
		}
		most = d
		if enough(d.countSizeable(count), count) || resolution >= finest {
			return d, nil
		}
	}
}

func enough(blocks, wanted int) bool { return 5*blocks >= 4*wanted }

// guess returns the blocks of a fine partition that are left after all the merges that raise the score.
func (s Settings) guess(ctx context.Context, g *graph.Graph) (*seeding, error) {
	d, err := s.newSeeding(ctx, g, math.Sqrt(finestResolution(g)))
	if err != nil {
		return nil, err
	}
	return d, d.mergeDown(ctx, 0)
}

func (s Settings) newSeeding(ctx context.Context, g *graph.Graph, resolution float64) (*seeding, error) {
	s.Progress("seeding communities", 0, 0)
	levels, err := engine.Modularity(ctx, g, resolution, engine.Settings{Seed: s.Seed, Workers: s.Workers})
	if err != nil {
		return nil, err
	}
	labels := levels[len(levels)-1]
	d := &seeding{graph: g, labels: labels, blocks: alloc.Make[block](labels.Count()), sets: cluster.NewUnionFind(labels.Count())}
	between := make([]float64, len(d.blocks))
	var others []uint32
	for c, members := range labels.Cover() {
		for _, v := range members {
			degree := float64(g.Degree(v))
			d.blocks[c] = d.blocks[c].plus(block{min(degree, 1), 0, degree, degree * degree}, 0)
			for _, u := range g.Neighbors(v) {
				between[labels[u]]++
				if between[labels[u]] == 1 {
					others = append(others, labels[u])
				}
			}
		}
		d.blocks[c].edges = between[c] / 2
		for _, other := range others {
			if other < uint32(c) {
				d.links = append(d.links, graph.Edge{Source: other, Target: uint32(c), Weight: between[other]})
			}
			between[other] = 0
		}
		others = others[:0]
		d.nodes += d.blocks[c].nodes
	}
	d.measureNoise()
	return d, ctx.Err()
}

// score is the log-likelihood that a block gains over the background, less the cost of listing its nodes.
// That cost is discounted in a tiny graph, which would otherwise always be one block.
func (d *seeding) score(b block) float64 {
	if b.nodes == 0 {
		return 0
	}
	expected := d.noise * (b.volume*b.volume - b.squares) / float64(2*len(d.graph.Targets))
	score := -b.nodes * math.Log(d.nodes/b.nodes) * d.nodes / (d.nodes + 12)
	if b.edges > expected {
		score += b.edges*math.Log(b.edges/expected) - b.edges + expected
	}
	return score
}

// count returns how many blocks are viable.
func (d *seeding) count() int {
	count := 0
	for _, b := range d.blocks {
		if b.viable() {
			count++
		}
	}
	return count
}

// countSizeable is count, less the blocks that are far smaller than if the wanted number shared the edges. Such
// crumbs, like a graph's tiny components, are no sign that the rest of it has been cut finely enough.
func (d *seeding) countSizeable(wanted int) int {
	const crumbShare = 1.0 / 16
	fairEdges := float64(len(d.graph.Targets)) / 2 / float64(wanted)
	count := 0
	for _, b := range d.blocks {
		if b.viable() && b.volume/2 >= crumbShare*fairEdges {
			count++
		}
	}
	return count
}

// countAmong returns how many viable blocks some nodes hold. Part of a block counts in part.
func (d *seeding) countAmong(nodes []uint32) (count float64) {
	for _, v := range nodes {
		if b := d.blocks[d.sets.Find(d.labels[v])]; b.viable() {
			count += 1 / b.nodes
		}
	}
	return count
}

// merge is a link between two blocks, and what merging them would add to the score.
type merge struct {
	graph.Edge
	gain float64
}

// mergeDown merges blocks, best pairs first, until only fewest are left or every merge would lose more than
// leaving out a block that is not among the best fewest.
func (d *seeding) mergeDown(ctx context.Context, fewest int) error {
	for count := d.count(); count > fewest && ctx.Err() == nil; count = d.count() {
		merges := d.bestMerges(fewest)
		if len(merges) == 0 {
			break
		}
		// Take the better half. Merges that lose wait until the ones that gain are few.
		gaining, _ := slices.BinarySearchFunc(merges, 0, func(m merge, zero float64) int { return cmp.Compare(zero, m.gain) })
		merges = merges[:(len(merges)+1)/2]
		if gaining > len(merges)/8 {
			merges = merges[:min(gaining, len(merges))]
		}
		merged := make([]bool, len(d.blocks))
		for _, m := range merges {
			large, small := d.sets.Find(m.Source), d.sets.Find(m.Target)
			if d.blocks[large].volume < d.blocks[small].volume {
				large, small = small, large
			}
			a, b := d.blocks[large], d.blocks[small]
			if count <= fewest || merged[small] || merged[large] && a.volume < absorbRatio*b.volume {
				continue
			}
			if a.viable() && b.viable() {
				count--
			}
			d.sets.Union(large, small)
			d.blocks[max(large, small)], d.blocks[min(large, small)] = block{}, a.plus(b, 0)
			merged[min(large, small)] = true
		}
		d.relink()
	}
	return ctx.Err()
}

// bestMerges returns each block's best merge, best first.
func (d *seeding) bestMerges(fewest int) []merge {
	scores := d.scores()
	best := make([]merge, len(d.blocks))
	var tolerableLoss float64
	kept := d.best(fewest + 1)
	if fewest > 0 {
		tolerableLoss = scores[kept[len(kept)-1]]
	}
	for _, link := range d.links {
		a, b := link.Source, link.Target
		gain := d.score(d.blocks[a].plus(d.blocks[b], link.Weight)) - scores[a] - scores[b]
		if gain > 0 || gain > -min(scores[a], scores[b], tolerableLoss) {
			for _, c := range [...]uint32{a, b} {
				if best[c].Weight == 0 || gain > best[c].gain {
					best[c] = merge{link, gain}
				}
			}
		}
	}
	best = slices.DeleteFunc(best, func(m merge) bool { return m.Weight == 0 })
	slices.SortStableFunc(best, func(a, b merge) int { return cmp.Compare(b.gain, a.gain) })
	return best
}

func (d *seeding) scores() []float64 {
	scores := make([]float64, len(d.blocks))
	for c, b := range d.blocks {
		scores[c] = d.score(b)
	}
	return scores
}

// relink adds up the links between blocks that have merged.
func (d *seeding) relink() {
	for i, link := range d.links {
		d.links[i].Source, d.links[i].Target = d.sets.Find(link.Source), d.sets.Find(link.Target)
	}
	g, _ := graph.New(len(d.blocks), d.links) // cannot fail: the links are fewer than the graph's edges
	d.links = d.links[:0]
	for c := range uint32(g.N()) {
		d.blocks[c].edges += g.Loop(c)
		for arc := g.Offsets[c]; arc < g.Offsets[c+1] && g.Targets[arc] < c; arc++ {
			d.links = append(d.links, graph.Edge{Source: g.Targets[arc], Target: c, Weight: g.Weight(arc)})
		}
	}
	d.measureNoise()
}

func (d *seeding) measureNoise() {
	var between float64
	for _, link := range d.links {
		between += link.Weight
	}
	d.noise = max(2*between/float64(max(len(d.graph.Targets), 1)), leastNoise)
}

// best returns at most limit blocks that have edges, best first.
func (d *seeding) best(limit int) []uint32 {
	var chosen []uint32
	scores := d.scores()
	for c, b := range d.blocks {
		if b.edges > 0 {
			chosen = append(chosen, uint32(c))
		}
	}
	slices.SortStableFunc(chosen, func(a, b uint32) int { return cmp.Compare(scores[b], scores[a]) })
	return chosen[:min(limit, len(chosen))]
}

// addColumns starts a column from each chosen block, with strengths that would explain the edges inside it.
func (m *Model) addColumns(d *seeding, chosen []uint32) {
	columnOf := make([]uint32, len(d.blocks)) // one above the column
	slices.Sort(chosen)                       // so that the columns of nearby nodes are near in memory
	for _, c := range chosen {
		m.sums = append(m.sums, 0)
		columnOf[c] = uint32(len(m.sums))
	}
	for v, label := range d.labels {
		d.labels[v] = d.sets.Find(label)
	}
	for v, label := range d.labels {
		inside := 0.0
		for _, u := range d.graph.Neighbors(uint32(v)) {
			if d.labels[u] == label {
				inside++
			}
		}
		r := &m.rows[v]
		if columnOf[label] > 0 && inside > 0 {
			r.entries = append(r.entries, entry{columnOf[label] - 1, float32(inside / math.Sqrt(2*d.blocks[label].edges))})
			r.noise = max(r.noise-float32(inside), 0)
			m.markStale(uint32(v))
		}
	}
}
