// Package bicover covers the links between two sides, called rows and items, with bicliques or near-bicliques.
//
// Each item is the seed of a block. The search narrows the seed's rows to a biclique with many links that are not yet
// covered (core.go), and widens that as far as the density allows (widen.go). Blocks are taken greedily.
package bicover

import (
	"cmp"
	"context"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/internal/alloc"
)

// Side is one side of the graph. Both sides number the nodes alike.
type Side struct {
	// Links gives each node's neighbours on the other side, in increasing order.
	Links cluster.Cover
	// Fewest is the fewest nodes that a block may have on this side.
	Fewest int
}

// Block is some rows and items, each in increasing order.
type Block struct {
	Rows, Items []uint32
	// Links counts the links between them, and Gain those that were not yet covered.
	Links, Gain int
}

type search struct {
	rows, items Side
	density     float64
	covered     [][]bool // for each link of each row
	tallies     []tally  // by item; zero between uses
	counts      []int32  // by node; zero between uses
	met         []uint32 // room for the nodes that have a tally or a count
}

// Cover visits blocks in which each node is linked to at least a share, density, of the other side, until it finds
// none that covers a new link. A row is read for each of its items, so the rows should be the side without hubs.
func Cover(ctx context.Context, rows, items Side, density float64, report func(stage string, done, total int), visit func(Block) error) error {
	n := len(rows.Links)
	s := &search{rows: rows, items: items, density: density, covered: alloc.Make[[]bool](n), tallies: alloc.Make[tally](n), counts: alloc.Make[int32](n)}
	var seeds []uint32
	done, total := 0, 0
	for v := range uint32(n) {
		s.covered[v] = alloc.Make[bool](len(rows.Links[v]))
		total += len(rows.Links[v])
		if len(items.Links[v]) > 0 {
			seeds = append(seeds, v)
		}
	}
	// A block that a rare item and a hub both lead to is far quicker to find from the rare one.
	slices.SortStableFunc(seeds, func(u, v uint32) int { return cmp.Compare(len(items.Links[u]), len(items.Links[v])) })

	// Always taking the very best block would try a hub again after each. So a pass takes any that is nearly as good
	// as the best that was left by the pass before. The first pass only measures.
	gains := alloc.Filled[int](n, total+1)
	for enough := total + 1; len(seeds) > 0; {
		report("covering", done, total)
		best := 0
		for _, seed := range seeds {
			for gains[seed] >= enough {
				if err := ctx.Err(); err != nil {
					return err
				}
				block := s.blockAt(seed)
				gains[seed] = block.Gain
				if block.Gain < enough {
					break
				}
				s.eachLink(block, func(covered *bool) { *covered = true })
				done += block.Gain
				if err := visit(block); err != nil {
					return err
				}
			}
			best = max(best, gains[seed])
		}
		seeds = slices.DeleteFunc(seeds, func(seed uint32) bool { return gains[seed] == 0 })
		enough = best - best/4
	}
	return nil
}

// blockAt returns the block that a seed leads to, which gains nothing if there is none.
func (s *search) blockAt(seed uint32) Block {
	const smallest = 2
	core := s.core(seed, s.rows.Fewest, s.items.Fewest)
	if core.Gain == 0 && s.density < 1 { // a smaller biclique may widen to the size asked for
		core = s.core(seed, min(s.rows.Fewest, smallest), min(s.items.Fewest, smallest))
	}
	if core.Gain == 0 {
		return Block{}
	}
	if wide := s.widen(core, seed); s.largeEnough(wide) && wide.Gain >= core.Gain {
		return wide
	}
	if s.largeEnough(core) {
		return core
	}
	return Block{}
}

func (s *search) largeEnough(b Block) bool {
	return len(b.Rows) >= s.rows.Fewest && len(b.Items) >= s.items.Fewest
}

// eachLink calls use with the mark of each link in a block.
func (s *search) eachLink(b Block, use func(covered *bool)) {
	for _, item := range b.Items {
		s.counts[item] = 1
	}
	for _, row := range b.Rows {
		for i, item := range s.rows.Links[row] {
			if s.counts[item] != 0 {
				use(&s.covered[row][i])
			}
		}
	}
	for _, item := range b.Items {
		s.counts[item] = 0
	}
}
