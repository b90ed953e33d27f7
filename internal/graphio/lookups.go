package graphio

import (
	"sync"

	"github.com/cgdb/cgdb/internal/value"
)

// lookups finds the refs of edges' ends on another core, a batch at a time, while a reader goes on.
type lookups struct {
	filling, running [2]idQueue // of sources, and of targets
	done             sync.WaitGroup
}

// addNamed is add for ends that are still ids. Their text must last until finishLookups.
func (e *Edges) addNamed(ends [2]string, fields []value.Field) {
	if e.lookups == nil {
		e.lookups = &lookups{}
	}
	l, row := e.lookups, len(e.Sources)
	if row == cap(e.Sources) {
		l.done.Wait() // the rows are about to move
	}
	e.add(l.filling[0].add(ends[0], row), l.filling[1].add(ends[1], row), fields)
	if len(l.filling[0].ids)+len(l.filling[1].ids) >= queuedIDs {
		e.startLookups()
	}
}

func (e *Edges) startLookups() {
	l, sources, targets := e.lookups, e.Sources, e.Targets
	l.done.Wait()
	l.filling, l.running = l.running, l.filling
	l.done.Go(func() {
		e.from.resolve(&l.running[0], sources)
		e.to.resolve(&l.running[1], targets)
	})
}

func (e *Edges) finishLookups() {
	if e.lookups != nil {
		e.startLookups()
		e.lookups.done.Wait()
		e.lookups = nil
	}
}
