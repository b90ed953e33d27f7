package machine

import (
	"github.com/cgdb/cgdb/exec/function"
	"github.com/cgdb/cgdb/exec/internal/charged"
	"github.com/cgdb/cgdb/exec/internal/keytable"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/query/sema"
)

// groups is the state of a grouping over some rows.
type groups struct {
	keys       keytable.Table
	aggregates []aggregateState
	small      []int32         // by small key, a group's number plus one; filled only by batches
	smallKind  value.Kind      // of those keys
	retained   charged.Account // for the values that aggregates keep
}

type aggregateState struct {
	function.Aggregator
	counter   *function.Counter // the same, if it is a count
	seenSmall []bool            // which small values a batch has given to seen, if there are no keys
	smallKind value.Kind        // of those values
	seen      keytable.Table    // for DISTINCT: each value, and then its group if there are keys
	seenNodes *keytable.NodeSet // in place of seen, for the nodes of a count that has no keys; nil until one comes
}

func (g *groups) free() {
	g.keys.Free()
	g.retained.Release()
	for i := range g.aggregates {
		g.aggregates[i].seen.Free()
		if nodes := g.aggregates[i].seenNodes; nodes != nil {
			nodes.Free()
		}
	}
	*g = groups{}
}

// grouping computes aggregates for each distinct key.
type grouping struct {
	*machine
	groups
	op        *plan.Group
	functions []*function.Function
	keyExprs  []expr
	key       []value.Value
	adders    []func(group int)
	// partial is set if the groups will be merged into others, which then apply DISTINCT aggregates.
	partial bool
}

// stateBytes is about what one group takes in one aggregator, whose array grows.
const stateBytes = charged.AppendGrowth * 32

func (m *machine) group(op *plan.Group, next sink) stage {
	write := func(b sema.Binding) *value.Value { return m.write(b.Slot) }
	keys, results := cells(mapEach(op.Keys, write)), mapEach(op.Aggregates, write)
	g := m.newGrouping(op)
	m.groupings[op] = g
	return stage{open: g.open, push: g.push, batched: g.batched, flush: func() {
		for group := range g.keys.Count {
			m.Poll()
			keys.restore(g.keys.At(group))
			for i, result := range results {
				source := op.Aggregates[i].Expr
				*result = m.orThrow(source)(g.aggregates[i].Result(group))
				if result.Kind() == value.KindList {
					m.admit(source.Source, *result)
				}
			}
			if !next() {
				break
			}
		}
		g.free()
	}}
}

func (m *machine) newGrouping(op *plan.Group) *grouping {
	g := &grouping{machine: m, op: op, key: make([]value.Value, len(op.Keys))}
	g.keyExprs = mapEach(op.Keys, func(b sema.Binding) expr { return m.expr(b.Expr) })
	for i, aggregate := range op.Aggregates {
		f, _ := function.Lookup(aggregate.Expr.Name)
		g.functions = append(g.functions, f)
		g.adders = append(g.adders, g.adder(i, aggregate.Expr))
	}
	return g
}

func (g *grouping) open() {
	g.groups = groups{keys: keytable.New(&g.budget, len(g.key)), retained: g.budget.NewAccount(), aggregates: make([]aggregateState, len(g.functions))}
	for i, f := range g.functions {
		state := &g.aggregates[i]
		state.Aggregator, state.seen = f.Aggregate(), keytable.New(&g.budget, min(len(g.key), 1)+1)
		state.counter, _ = state.Aggregator.(*function.Counter)
	}
	if len(g.key) == 0 {
		g.keys.Rows.Add(nil)
	}
}

func (g *grouping) push() bool {
	group := 0
	if len(g.key) > 0 {
		group = g.number(evaluate(g.key, g.keyExprs))
	}
	for _, add := range g.adders {
		add(group)
	}
	return true
}

// number returns the number of a key's group, which it makes if need be.
func (g *grouping) number(key []value.Value) int {
	var fresh bool
	group := g.keys.Count - 1
	if !g.op.InRuns {
		group, fresh = g.keys.Add(key)
	} else if group < 0 || !keytable.SameKey(key, g.keys.At(group)) {
		fresh = true
		g.keys.Rows.Add(key)
		group++
	}
	if fresh {
		g.keys.Charge(int64(len(g.adders)) * stateBytes)
	}
	return group
}

// numberAll is number for keys that lie end to end.
func (g *grouping) numberAll(numbers []int32, keys []value.Value) {
	if g.op.InRuns {
		for i := range numbers {
			numbers[i] = int32(g.number(keys[i*len(g.key):][:len(g.key)]))
		}
		return
	}
	before := g.keys.Count
	g.keys.AddAll(numbers, keys)
	g.keys.Charge(int64((g.keys.Count-before)*len(g.adders)) * stateBytes)
}

// adder compiles the giving of the current row to the i-th aggregate.
func (g *grouping) adder(i int, e *sema.Expr) func(group int) {
	if g.op.CountsRows(e) {
		weight := g.weight(g.op.Weight)
		return func(group int) { g.aggregates[i].counter.AddRows(group, weight.Int()) }
	}
	exprs := g.exprs(e.Args)
	return func(group int) {
		v, second := exprs[0](), value.Null
		if len(exprs) > 1 {
			second = exprs[1]()
		}
		g.add(i, group, v, second)
	}
}

// countsDistinct reports whether an aggregate is count(DISTINCT ...) over all the rows.
func (g *grouping) countsDistinct(i int) bool {
	return g.op.Aggregates[i].Expr.Distinct && g.aggregates[i].counter != nil && len(g.key) == 0
}

// countNode is add for the size of a neighbourhood, which is asked so often that it has a set of its own.
func (g *grouping) countNode(i int, node value.NodeID) {
	state := &g.aggregates[i]
	if state.seenNodes == nil {
		state.seenNodes = keytable.NewNodeSet(&g.budget)
	}
	if state.seenNodes.Add(node) && !g.partial {
		state.counter.AddRows(0, 1)
	}
}

func (g *grouping) add(i, group int, v, second value.Value) {
	state, e := &g.aggregates[i], g.op.Aggregates[i].Expr
	if v.Kind() == value.KindNode && g.countsDistinct(i) {
		g.countNode(i, v.Node())
		return
	}
	if e.Distinct && !v.IsNull() {
		pair := [...]value.Value{v, value.Int(int64(group))}
		if _, fresh := state.seen.Add(pair[:state.seen.Width]); !fresh || g.partial {
			return
		}
	}
	if g.functions[i].Retains {
		g.retained.Charge(charged.AppendGrowth * charged.ValueBytes)
		g.retained.ChargeContents(v)
	}
	if err := state.Add(group, v, second); err != nil {
		g.fail(e.Source, err)
	}
}

// merge adds the groups of rows that come after all those seen so far, and frees them.
func (g *grouping) merge(part *groups) {
	numbers := make([]int32, part.keys.Count)
	for i := 0; i < len(part.keys.Chunks) && len(g.key) > 0; i++ {
		g.Poll()
		keys := part.keys.Chunks[i]
		g.numberAll(numbers[i*charged.ChunkRows:][:len(keys)/len(g.key)], keys)
	}
	for i := range g.aggregates {
		from := &part.aggregates[i]
		if !g.op.Aggregates[i].Expr.Distinct {
			g.aggregates[i].Merge(numbers, from.Aggregator)
		}
		if from.seenNodes != nil {
			for node := range from.seenNodes.All {
				g.Poll()
				g.countNode(i, node)
			}
		}
		for n := range from.seen.Count {
			g.Poll()
			pair, group := from.seen.At(n), 0
			if len(pair) > 1 {
				group = int(numbers[pair[1].Int()])
			}
			g.add(i, group, pair[0], value.Null)
		}
	}
	retained := part.retained.Bytes()
	part.free()
	g.retained.Charge(retained)
}
