package records

import (
	"sync"

	"github.com/cgdb/cgdb/internal/spill"
	"github.com/cgdb/cgdb/internal/value"
)

// lookups finds the refs of edges' ends on another core, a batch at a time, while a reader goes on.
type lookups struct {
	filling, running [2]Queue // of sources, and of targets
	done             sync.WaitGroup
	failure          error // of the last batch
}

// AddNamed is add for ends that are still ids. Their text must last until finishLookups.
func (e *Edges) AddNamed(ends [2]string, fields []value.Field) {
	if e.lookups == nil {
		e.lookups = &lookups{}
	}
	l, row := e.lookups, len(e.Sources)
	if row == cap(e.Sources) {
		l.done.Wait() // the rows are about to move
	}
	e.Add(l.filling[0].Add(ends[0], row), l.filling[1].Add(ends[1], row), fields)
	if len(l.filling[0].IDs)+len(l.filling[1].IDs) >= QueuedIDs {
		e.startLookups()
	}
}

func (e *Edges) startLookups() {
	l, sources, targets := e.lookups, e.Sources, e.Targets
	l.wait()
	l.filling, l.running = l.running, l.filling
	l.done.Go(func() {
		defer spill.Catch(&l.failure)
		e.From.Resolve(&l.running[0], sources)
		e.To.Resolve(&l.running[1], targets)
	})
}

func (l *lookups) wait() {
	l.done.Wait()
	spill.Check(l.failure)
}

// AbandonLookups must be called before the room is closed, unless they were finished.
func (e *Edges) AbandonLookups() {
	if e.lookups != nil {
		e.lookups.done.Wait()
	}
}

func (e *Edges) FinishLookups() {
	if e.lookups != nil {
		e.startLookups()
		e.lookups.wait()
		e.lookups = nil
	}
}
