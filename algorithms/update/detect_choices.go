package update

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/detection"
	"github.com/cgdb/cgdb/algorithms/internal/planted"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/incremental"
	"github.com/cgdb/cgdb/internal/varint"
)

// edgesPerChange sets when a component is chosen for again: once it has had one change for every so many edges.
// So on average a change costs what a full run spends on that many.
const edgesPerChange = 16

// choice is what is remembered of a connected component. The pieces that break off share it until it is due.
// The zero choice is always due.
type choice struct {
	edges, changes int // when it was made, and since
	Model          planted.Model
	Scale          planted.Scale
}

func (c *choice) isDue() bool { return c.changes*edgesPerChange >= c.edges }

func (c *choice) encode() string {
	if c.edges == 0 {
		return ""
	}
	b := varint.AppendFloats(varint.Append(nil, c.edges, c.changes), c.Model.Volume, c.Model.InnerBonus, c.Model.GroupCost, c.Model.Crowding)
	for _, list := range [][]float64{c.Scale.Bounds, c.Scale.Values} {
		b = varint.AppendFloats(varint.AppendUint(b, len(list)), list...)
	}
	return string(b)
}

func decodeChoice(text string) *choice {
	if text == "" {
		return &choice{}
	}
	b := varint.NewReader([]byte(text))
	return &choice{
		edges: int(b.Int()), changes: int(b.Int()),
		Model: planted.Model{Volume: b.Float(), InnerBonus: b.Float(), GroupCost: b.Float(), Crowding: b.Float()},
		Scale: planted.Scale{Bounds: varint.ReadList(b, b.Float), Values: varint.ReadList(b, b.Float)},
	}
}

// choiceTables is what [Detect] stores. A component that any change would make due has the number 0, and no entries.
type choiceTables struct {
	numbers incremental.Table[int64]  // node: its component's number
	totals  incremental.Table[int64]  // by the entries below
	choices incremental.Table[string] // number: its choice
	groups  incremental.Table[string] // community: its sums on its component's scale, when it was last read whole
	opened  map[uint32]*choice
}

const (
	lastNumberEntry    = iota // the last number that a component was given
	leastEvidenceEntry        // what the last full run asked of a component
)

func openChoices(store incremental.Store) *choiceTables {
	return &choiceTables{store.Numbers("components"), store.Numbers("totals"), store.Texts("choices"), store.Texts("groups"), map[uint32]*choice{}}
}

func (t *choiceTables) leastEvidence() float64 {
	return math.Float64frombits(uint64(t.totals.Get(leastEvidenceEntry)))
}

func (t *choiceTables) numberOf(v uint32) uint32 { return uint32(t.numbers.Get(v)) }

func (t *choiceTables) get(number uint32) *choice {
	if t.opened[number] == nil {
		t.opened[number] = decodeChoice(t.choices.Get(number))
	}
	return t.opened[number]
}

// number gives the next numbers to the components that need one, and returns those choices in the same order.
func (t *choiceTables) number(found detection.Found) (numbers []int64, choices []choice) {
	numbers, last := alloc.Make[int64](len(found.Choices)), t.totals.Get(lastNumberEntry)
	for i, c := range found.Choices {
		if c.Edges > edgesPerChange {
			last++
			numbers[i], choices = last, append(choices, choice{edges: c.Edges, Model: c.Model, Scale: c.Scale})
		}
	}
	t.totals.Set(lastNumberEntry, last)
	return numbers, choices
}

// fill stores a full run in the empty tables.
func (t *choiceTables) fill(ctx context.Context, found detection.Found, nodes []uint32) error {
	if len(nodes) == 0 {
		return nil
	}
	t.totals.Set(leastEvidenceEntry, int64(math.Float64bits(found.LeastEvidence)))
	numbers, choices := t.number(found)
	choices = slices.Insert(choices, 0, choice{})
	byNode := alloc.Make[uint32](nodes[len(nodes)-1] + 1)
	for v, node := range nodes {
		byNode[node] = uint32(numbers[found.Components[v]])
	}
	groups := found.Groups()
	return cmp.Or(
		t.numbers.Fill(ctx, len(byNode), func(node int) int64 { return int64(byNode[node]) }),
		t.choices.Fill(ctx, len(choices), func(number int) string { return choices[number].encode() }),
		t.groups.Fill(ctx, len(groups), func(community int) string { return encodeGroup(groups[community]) }),
	)
}

// replace stores a run on some whole components, whose communities are already in p.
func (t *choiceTables) replace(found detection.Found, nodes []uint32, p *incremental.Partition) error {
	first := t.totals.Get(lastNumberEntry) + 1
	if first+int64(len(nodes)) > math.MaxUint32 {
		return incremental.ErrNeedsFullRun
	}
	numbers, choices := t.number(found)
	for i := range choices {
		t.choices.Set(uint32(first)+uint32(i), choices[i].encode())
	}
	for v, node := range nodes {
		t.setNumber(node, uint32(numbers[found.Components[v]]))
	}
	groups := found.Groups()
	for community, v := range found.Partition.FirstNodes() {
		t.setGroup(p.Of(nodes[v]), groups[community])
	}
	return nil
}

func (t *choiceTables) setNumber(v, number uint32) {
	if t.numberOf(v) != number {
		t.numbers.Set(v, int64(number))
	}
}

// absorb counts a step's changes, and gives components that have joined one number. It returns the nodes of the changed
// components that are due, whose choices it drops, and the other nodes that have taken a new number.
func (t *choiceTables) absorb(ctx context.Context, step *incremental.Step) (due, joined []uint32, err error) {
	var touched []uint32
	for _, edge := range step.Edges {
		if edge.U != edge.V && edge.Before.Weight != edge.After.Weight {
			nodes, err := t.absorbEdge(ctx, step, edge)
			if err != nil {
				return nil, nil, err
			}
			touched, joined = append(touched, edge.U, edge.V), append(joined, nodes...)
		}
	}
	for _, v := range step.Removed {
		t.setNumber(v, 0)
	}
	for _, edit := range step.Edits {
		touched = append(touched, edit.Node)
	}
	for _, number := range slices.Sorted(maps.Keys(t.opened)) {
		if c := t.opened[number]; number != 0 {
			if c.isDue() {
				err = cmp.Or(err, step.Partition.Charge(2*c.edges)) // before any is read, as a full run may be cheaper
				*c = choice{}
			}
			t.choices.Set(number, c.encode())
		}
	}
	if err != nil {
		return nil, nil, err
	}
	isDue := func(v uint32) bool { return t.get(t.numberOf(v)).isDue() }
	touched = slices.DeleteFunc(touched, func(v uint32) bool { return !step.Graph.Has(v) || !isDue(v) })
	due, _, err = reach(ctx, step.Graph, touched, func(uint32) bool { return true })
	return due, slices.DeleteFunc(joined, isDue), err
}

// absorbEdge counts one change. If the edge joins two components, all the edges of the smaller are new to the larger,
// and it returns the nodes of the smaller.
func (t *choiceTables) absorbEdge(ctx context.Context, step *incremental.Step, edge incremental.EdgeChange) ([]uint32, error) {
	small, large := edge.U, edge.V
	if t.get(t.numberOf(small)).edges > t.get(t.numberOf(large)).edges {
		small, large = large, small
	}
	from, to := t.numberOf(small), t.numberOf(large)
	t.get(to).changes++
	if from == to || edge.After.Weight == 0 {
		return nil, nil
	}
	nodes, arcs, err := reach(ctx, step.Graph, []uint32{small}, func(v uint32) bool { return t.numberOf(v) == from })
	for _, v := range nodes {
		t.setNumber(v, to)
	}
	t.get(to).changes += arcs / 2
	t.get(from).changes += arcs / 2
	return nodes, err
}

// reach returns the nodes that paths through allowed nodes lead to from some seeds, and counts the arcs among them.
func reach(ctx context.Context, g incremental.Graph, seeds []uint32, allowed func(v uint32) bool) (nodes []uint32, arcs int, err error) {
	var row []graph.Arc
	met := map[uint32]bool{}
	meet := func(v uint32) {
		if !met[v] {
			met[v], nodes = true, append(nodes, v)
		}
	}
	for _, v := range seeds {
		meet(v)
	}
	for i := 0; i < len(nodes) && ctx.Err() == nil; i++ {
		row, _ = g.Row(row[:0], nodes[i])
		for _, arc := range row {
			if arc.Weight > 0 && allowed(arc.Target) {
				meet(arc.Target)
				arcs++
			}
		}
	}
	return nodes, arcs, ctx.Err()
}

// group returns about a community's sums. The stored ones are as it was when last read whole, and it is read again
// before much of it has changed, so they need only follow its size.
func (t *choiceTables) group(step *incremental.Step, scale planted.Scale, community uint32) planted.Group {
	p := step.Partition
	g := planted.Group{Size: float64(p.Community(community).Size)}
	if text := t.groups.Get(community); text != "" {
		b := varint.NewReader([]byte(text))
		growth := g.Size / float64(b.Int())
		g.Volume, g.Inner = growth*b.Float(), growth*b.Float()
		return g
	}
	var row []graph.Arc
	for _, v := range p.Members(community) {
		row, _ = step.Graph.Row(row[:0], v)
		for _, arc := range row {
			weight := scale.Of(arc.Weight)
			g.Volume += weight
			if p.Of(arc.Target) == community {
				g.Inner += weight / 2
			}
		}
	}
	return g
}

func (t *choiceTables) setGroup(community uint32, g planted.Group) {
	if text := encodeGroup(g); text != t.groups.Get(community) {
		t.groups.Set(community, text)
	}
}

// forget drops the sums of communities that are about to change.
func (t *choiceTables) forget(communities []uint32) {
	for _, community := range communities {
		t.setGroup(community, planted.Group{})
	}
}

// encodeGroup leaves out a group that is as quick to measure.
func encodeGroup(g planted.Group) string {
	if g.Volume <= 2*edgesPerChange {
		return ""
	}
	return string(varint.AppendFloats(varint.AppendUint(nil, int(g.Size)), g.Volume, g.Inner))
}
