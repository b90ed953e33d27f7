package function

import (
	"math"
	"slices"

	"github.com/cgdb/cgdb/internal/value"
)

// Aggregator holds one aggregate's state for groups numbered from 0, in one array, so a new group allocates nothing.
// A group that was never added to is empty. DISTINCT is the caller's job.
type Aggregator interface {
	// Add gives a group one row's argument, and ignores it if it is null. second is the percentile of the two
	// aggregates that take one. For count(*), pass any value but null.
	Add(group int, v, second value.Value) error
	// Merge adds the rows of each group i of other to the group into[i], as if they came after its own.
	// other must be of the same aggregate, and must not be used again.
	Merge(into []int32, other Aggregator)
	Result(group int) (value.Value, error)
}

// ColumnAdder is an [Aggregator] that can take some packed columns at once.
type ColumnAdder interface {
	// AddColumn gives each row's value to its group, or does nothing and reports false.
	AddColumn(groups []int32, column *value.Column) bool
}

// Counter is the [Aggregator] of count(). It can take many rows at once.
type Counter struct{ groups[int64] }

func aggregates() []*Function {
	return []*Function{
		aggregate("count", integer, func() Aggregator { return &Counter{} }, anything),
		aggregate("min", anything, func() Aggregator { return &extreme{sign: -1} }, anything),
		aggregate("max", anything, func() Aggregator { return &extreme{sign: 1} }, anything),
		aggregate("sum", quantity, func() Aggregator { return &summer{name: "sum"} }, quantity),
		aggregate("avg", float|duration, func() Aggregator { return &summer{name: "avg", mean: true} }, quantity),
		aggregate("stDev", float, func() Aggregator { return &deviation{name: "stDev", lost: 1} }, number),
		aggregate("stDevP", float, func() Aggregator { return &deviation{name: "stDevP"} }, number),
		aggregate("collect", list, func() Aggregator { return &collector{} }, anything).retaining(),
		aggregate("percentileCont", float, func() Aggregator {
			return &percentile{name: "percentileCont", pick: interpolated}
		}, number, number).retaining(),
		aggregate("percentileDisc", number, func() Aggregator {
			return &percentile{name: "percentileDisc", pick: nearestRank}
		}, number, number).retaining(),
	}
}

func aggregate(name string, result value.Type, start func() Aggregator, params ...value.Type) *Function {
	return &Function{Name: name, Params: params, Result: result, Aggregate: start}
}

func (f *Function) retaining() *Function {
	f.Retains = true
	return f
}

// groups holds a state for each group. The zero state is that of an empty group.
type groups[State any] struct{ states []State }

func (g *groups[State]) at(group int) *State {
	if group >= len(g.states) {
		g.states = append(g.states, make([]State, group+1)...)
	}
	return &g.states[group]
}

// first returns the states of the first count groups, but for any empty ones at the end.
func (g *groups[State]) first(count int) []State { return g.states[:min(count, len(g.states))] }

// statesIn is first for another aggregator of the same kind.
func statesIn[State any](other Aggregator, count int) []State {
	return other.(interface{ first(int) []State }).first(count)
}

func (g *groups[State]) get(group int) (state State) {
	if group < len(g.states) {
		state = g.states[group]
	}
	return state
}

// Add counts v unless it is null.
func (c *Counter) Add(group int, v, _ value.Value) error {
	if !v.IsNull() {
		*c.at(group)++
	}
	return nil
}

// AddRows counts that many rows.
func (c *Counter) AddRows(group int, rows int64) { *c.at(group) += rows }

// AddEach counts a row for each of the groups.
func (c *Counter) AddEach(groups []int32) {
	for _, group := range groups {
		*c.at(int(group))++
	}
}

// AddColumn counts a packed column, which has no nulls.
func (c *Counter) AddColumn(groups []int32, column *value.Column) bool {
	if column.Kind != value.KindNull {
		c.AddEach(groups)
	}
	return column.Kind != value.KindNull
}

// Merge adds other counts.
func (c *Counter) Merge(into []int32, other Aggregator) {
	for i, more := range statesIn[int64](other, len(into)) {
		c.AddRows(int(into[i]), more)
	}
}

// Result returns the count.
func (c *Counter) Result(group int) (value.Value, error) { return value.Int(c.get(group)), nil }

// extreme is min or max.
type extreme struct {
	groups[value.Value]
	sign int
}

func (e *extreme) Add(group int, v, _ value.Value) error {
	e.offer(group, v)
	return nil
}

func (e *extreme) offer(group int, v value.Value) {
	if best := e.at(group); !v.IsNull() && (best.IsNull() || value.Order(v, *best)*e.sign > 0) {
		*best = v
	}
}

func (e *extreme) Merge(into []int32, other Aggregator) {
	for i, more := range statesIn[value.Value](other, len(into)) {
		e.offer(int(into[i]), more)
	}
}

func (e *extreme) Result(group int) (value.Value, error) { return e.get(group), nil }

type collector struct{ groups[[]value.Value] }

func (c *collector) Add(group int, v, _ value.Value) error {
	items := c.at(group)
	if !v.IsNull() {
		*items = append(*items, v)
	}
	return nil
}

func (c *collector) Merge(into []int32, other Aggregator) {
	for i, more := range statesIn[[]value.Value](other, len(into)) {
		items := c.at(int(into[i]))
		*items = join(*items, more)
	}
}

// join appends more, which it may take over, to items.
func join(items, more []value.Value) []value.Value {
	if len(items) == 0 {
		return more
	}
	return append(items, more...)
}

func (c *collector) Result(group int) (value.Value, error) { return value.List(c.get(group)), nil }

type sample struct {
	numbers  []value.Value
	fraction float64
}

type percentile struct {
	groups[sample]
	name string
	pick func(sorted []value.Value, fraction float64) value.Value
}

func (p *percentile) Add(group int, v, fraction value.Value) error {
	switch {
	case !fraction.IsNumber():
		return badArgument(p.name, number, fraction)
	case !(fraction.Float() >= 0 && fraction.Float() <= 1):
		return outOfRange("%s() takes a percentile from 0.0 to 1.0, not %s", p.name, fraction)
	case !v.IsNumber():
		return unlessNull(p.name, v)
	}
	s := p.at(group)
	s.numbers, s.fraction = append(s.numbers, v), fraction.Float()
	return nil
}

func (p *percentile) Merge(into []int32, other Aggregator) {
	for i, more := range statesIn[sample](other, len(into)) {
		s := p.at(int(into[i]))
		if len(more.numbers) > 0 {
			s.numbers, s.fraction = join(s.numbers, more.numbers), more.fraction
		}
	}
}

func (p *percentile) Result(group int) (value.Value, error) {
	s := p.get(group)
	if len(s.numbers) == 0 {
		return value.Null, nil
	}
	slices.SortFunc(s.numbers, value.Order)
	return p.pick(s.numbers, s.fraction), nil
}

func nearestRank(sorted []value.Value, fraction float64) value.Value {
	const slack = 1 - 1e-15 // 0.07 * 100 is a little over 7
	return sorted[max(int(math.Ceil(fraction*float64(len(sorted))*slack))-1, 0)]
}

func interpolated(sorted []value.Value, fraction float64) value.Value {
	whole, part := math.Modf(fraction * float64(len(sorted)-1))
	result := sorted[int(whole)].Float()
	if part > 0 {
		result += part * (sorted[int(whole)+1].Float() - result)
	}
	return value.Float(result)
}

// unlessNull is what a numeric aggregate makes of anything but a number.
func unlessNull(name string, v value.Value) error {
	if v.IsNull() {
		return nil
	}
	return badArgument(name, number, v)
}
