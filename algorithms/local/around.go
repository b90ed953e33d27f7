// Package local finds the community around a few nodes, at a cost set by that neighbourhood and not by the graph.
// Directions are ignored, and an edge of weight 0 is absent.
//
// [Around] reads a region (region.go), and ranks its nodes (rank.go) or grows a community in it (spinglass.go).
// [Profile] repeats such searches over a whole graph.
package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
)

// Method is a way of searching.
type Method string

const (
	// PageRank ranks nodes by personalised PageRank, computed by pushes (Andersen, Chung and Lang, 2006).
	PageRank Method = "pagerank"
	// Walk estimates the same ranks from random walks.
	Walk Method = "walk"
	// Spinglass adds and removes nodes while modularity gains (Reichardt and Bornholdt, 2006).
	Spinglass Method = "spinglass"
)

// The defaults of [Options].
const (
	DefaultRestart       = 0.15
	DefaultTolerance     = 1e-5
	DefaultWalks         = 10_000
	DefaultSpinglassSize = 1000
)

// Options are the options of [Around]. The zero value of each is its default.
type Options struct {
	Method Method
	// Restart is the chance, at each step, that the walk of PageRank and Walk ends. The walk is not lazy.
	Restart float64
	// Tolerance is the rank, for each neighbour, that PageRank may leave undistributed at a node. The work is at most
	// 1/(Restart·Tolerance). The default is lowered as far as it takes to get past the neighbours of a hub.
	Tolerance float64
	// Walks is the number of walks, and Seed fixes them.
	Walks int
	Seed  uint64
	// MaxSize bounds the community, which always has the start nodes. By default only Spinglass has a bound.
	MaxSize int
}

// Member is a node of a community.
type Member struct {
	Node uint32
	// Score is the node's PageRank or, for Spinglass, the share of its weight that is inside the community.
	Score float64
}

// Community is what [Around] found.
type Community struct {
	// Members has the start nodes, and then the others from the closest.
	Members []Member
	// Conductance is NaN if the community or the rest has no edges.
	Conductance float64
}

// Around returns the community around some nodes of g. Of nodes in order of rank for their strength, it takes the
// first prefix of least conductance, and then moves single nodes in or out while that lowers it.
func Around(ctx context.Context, g Graph, start []uint32, o Options) (Community, error) {
	o.Restart = cmp.Or(o.Restart, DefaultRestart)
	if len(start) == 0 {
		return Community{}, errors.New("there must be a node to start from")
	}
	if !(o.Restart > 0 && o.Restart <= 1 && o.Tolerance >= 0 && o.Walks >= 0 && o.MaxSize >= 0) {
		return Community{}, errors.New("restart must be above 0 and at most 1, and no option may be negative")
	}
	r := explore(g, start)
	var members []*node
	switch o.Method {
	case PageRank, "":
		r.push(ctx, o.Restart, cmp.Or(o.Tolerance, min(DefaultTolerance, r.toleranceToLeaveStart())))
		members = r.bestSet(r.ranked(), cmp.Or(o.MaxSize, math.MaxInt), rounding)
	case Walk:
		r.walk(ctx, o.Restart, cmp.Or(o.Walks, DefaultWalks), rand.New(rand.NewPCG(o.Seed, 0)))
		members = r.bestSet(r.ranked(), cmp.Or(o.MaxSize, math.MaxInt), rounding)
	case Spinglass:
		members = r.grow(ctx, cmp.Or(o.MaxSize, DefaultSpinglassSize))
	default:
		return Community{}, fmt.Errorf("there is no method %q", o.Method)
	}
	found := Community{Conductance: math.NaN()}
	r.sweep(members, func(_ int, _, conductance float64) { found.Conductance = conductance })
	for _, v := range members {
		if o.Method == Spinglass {
			v.rank = v.shareInside()
		}
		found.Members = append(found.Members, Member{v.id, v.rank})
	}
	return found, ctx.Err()
}
