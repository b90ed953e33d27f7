package machine

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cgdb/cgdb/exec/internal/charged"
	"github.com/cgdb/cgdb/internal/parallel"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/query/sema"
	"github.com/cgdb/cgdb/storage"
)

// A parallel scan cuts the nodes into ranges. Workers send what each range gives down its own channel, and the
// statement's goroutine reads the channels in order. So the rows, the groups and their order are those of a plain scan.
const (
	mostRanges     = 32
	messageBytes   = 32 << 10
	messagesQueued = 8
)

// message is rows, groups, or a panic, which may be a thrown error.
type message struct {
	rows   charged.Rows
	groups *groups
	panic  any
}

// fanOut is one run of a parallel scan.
type fanOut struct {
	op       *plan.Parallel
	live     map[sema.Slot]bool
	size     storage.NodeID // of a range
	taken    atomic.Int64   // the last range that has been begun
	channels []chan message // one a range
}

func (m *machine) parallel(op *plan.Parallel, next stage) stage {
	var more bool
	cells, live := m.liveCells(), maps.Clone(m.live)
	if op.Group == nil { // a grouping never refuses a row
		push := next.push
		next = stage{push: func() bool {
			more = push()
			return more
		}}
	}
	first := m.pipelineInto(op.Body, next)
	within := m.indexChooser(op.Body[0].Op)
	return stage{push: func() bool {
		more, m.listed = true, within()
		if m.listed.found {
			first()
			return more
		}
		f := &fanOut{op: op, live: live, channels: make([]chan message, rangeCount(op.Group))}
		f.size = m.tx.NodeLimit()/storage.NodeID(len(f.channels)) + 1
		ctx, cancel := context.WithCancel(m.ctx)
		var workers sync.WaitGroup
		defer workers.Wait()
		defer cancel()
		start := sync.OnceFunc(func() { f.start(ctx, m, &workers) })
		if op.Group != nil { // otherwise the first range may be all that a LIMIT needs
			start()
		}
		f.setRange(m, 0)
		first()
		for task := 1; task < len(f.channels) && more; task++ {
			start()
			more = f.receive(m, task, cells, next.push)
		}
		return more
	}}
}

// rangeCount keeps down the merging of groups. Where rounding could show the cuts, they must not depend on the cores.
func rangeCount(g *plan.Group) int {
	const rangesPerWorker = 4
	if g == nil || slices.ContainsFunc(g.Aggregates, func(a sema.Binding) bool { return a.Expr.Type&^value.TypeInt == value.TypeFloat }) {
		return mostRanges
	}
	return min(rangesPerWorker*parallel.Workers(0), mostRanges)
}

func (f *fanOut) setRange(m *machine, task int) {
	limit := uint64(m.tx.NodeLimit())
	m.from, m.to = storage.NodeID(min(uint64(task)*uint64(f.size), limit)), storage.NodeID(min(uint64(task+1)*uint64(f.size), limit))
}

func (f *fanOut) start(ctx context.Context, m *machine, workers *sync.WaitGroup) {
	for task := range f.channels {
		f.channels[task] = make(chan message, messagesQueued)
	}
	row, run := slices.Clone(m.row), m.execution
	for range min(parallel.Workers(0), len(f.channels)-1) {
		workers.Go(func() {
			w := &worker{fanOut: f, machine: m.executable.newMachine(m.profile)}
			copy(w.row, row)
			w.serve(ctx, run)
		})
	}
}

func (f *fanOut) receive(m *machine, task int, to cells, next sink) bool {
	for {
		select {
		case <-m.ctx.Done():
			m.must(m.ctx.Err())
		case p, open := <-f.channels[task]:
			if !open {
				return true
			}
			if p.panic != nil {
				panic(p.panic)
			}
			if p.groups != nil {
				m.groupings[f.op.Group].merge(p.groups)
			}
			more := m.replay(&p.rows, to, next)
			p.rows.Free()
			if !more {
				return false
			}
		}
	}
}

type worker struct {
	*fanOut
	*machine
	task int
}

// serve runs ranges until there are none left or the scan is called off.
func (w *worker) serve(ctx context.Context, run *execution) {
	w.machine.live = maps.Clone(w.fanOut.live)
	runRange := w.compile()
	_, _ = w.execute(ctx, run, func() { // a range's error goes down its channel
		for w.task = int(w.taken.Add(1)); w.task < len(w.channels); w.task = int(w.taken.Add(1)) {
			w.setRange(w.machine, w.task)
			if !w.attempt(runRange) {
				return
			}
			close(w.channels[w.task])
		}
	})
}

func (w *worker) attempt(runRange func()) (ok bool) {
	defer func() {
		if cause := recover(); cause != nil {
			w.send(message{panic: cause})
		}
	}()
	runRange()
	return true
}

func (w *worker) send(p message) bool {
	select {
	case w.channels[w.task] <- p:
		return true
	case <-w.ctx.Done():
		return false
	}
}

func (w *worker) compile() (runRange func()) {
	if w.op.Group != nil {
		g := w.newGrouping(w.op.Group)
		g.partial = true
		run := w.pipelineInto(w.op.Body, stage{push: g.push, batched: g.batched})
		return func() {
			g.open()
			run()
			w.send(message{groups: new(g.groups)})
		}
	}
	var held charged.Rows
	cells := w.liveCells()
	row := make([]value.Value, len(cells))
	ship := func() bool {
		full := held
		held = w.budget.NewRows(len(cells))
		return full.Count == 0 || w.send(message{rows: full})
	}
	run := w.pipeline(w.op.Body, func() bool {
		held.Add(cells.save(row[:0]))
		return held.Bytes() < messageBytes || ship()
	})
	return func() {
		ship()
		defer ship() // the rows before an error come before it
		run()
	}
}
