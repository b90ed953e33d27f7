package algorithms

import (
	"slices"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/engine"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/parallel"
)

// DefaultMemory is the working memory, in bytes, that an algorithm may use unless told otherwise.
const DefaultMemory = 2 << 30

// Common holds the options that all algorithms share. The zero value of every option is its default.
type Common struct {
	// Seed fixes the random choices.
	Seed uint64
	// Concurrency is the most threads to use; 0 means all cores.
	Concurrency int
	// Memory bounds the bytes used by methods that can need far more than the graph does; 0 means [DefaultMemory].
	Memory int64
	// Progress, if set, is told how far a long run is, by one goroutine at a time. A total of 0 is unknown.
	Progress func(stage string, done, total int64)
}

func (c Common) workers() int { return parallel.Workers(c.Concurrency) }

func (c Common) memory() int64 {
	if c.Memory <= 0 {
		return DefaultMemory
	}
	return c.Memory
}

func (c Common) report(stage string, done, total int) {
	if c.Progress != nil {
		c.Progress(stage, int64(done), int64(total))
	}
}

func (c Common) engineSettings(refine bool) engine.Settings {
	return engine.Settings{
		Seed:     c.Seed,
		Workers:  c.workers(),
		Refine:   refine,
		Progress: func(levels int) { c.report("moving nodes", levels, 0) },
	}
}

func checkStart(g *graph.Graph, start []uint32) error {
	if start != nil && len(start) != g.N() {
		return diag.BadOption("the start has %d labels, but there are %d nodes", len(start), g.N())
	}
	if v := slices.IndexFunc(start, func(label uint32) bool { return int(label) >= g.N() }); v >= 0 {
		return diag.BadOption("node %d starts in community %d, but labels must be below the number of nodes, %d", v, start[v], g.N())
	}
	return nil
}
