package table

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/value"
)

// enoughRows is the size from which a pattern in a table is unlikely to be an accident.
const enoughRows = 10

// verify asks if all the rows speak against the reading that the first ones allowed.
func (s *shape) verify(e *records.Edges) error {
	if s.basis == byConvention {
		if err := s.verifyFirstRow(e); err != nil {
			return err
		}
		if err := s.verifyWeights(e); err != nil {
			return err
		}
	}
	numbered := s.column(s.keys[0]).content == wholeNumbers && s.column(s.keys[1]).content == wholeNumbers
	if s.basis == byNames || e.From != e.To || s.Label != "" || !numbered || !s.titled && s.width == 2 {
		return nil
	}
	return s.verifyOneKind(e)
}

// verifyFirstRow catches a first line that gives the numbers of nodes and of edges.
func (s *shape) verifyFirstRow(e *records.Edges) error {
	first, edges := s.rows[0], len(e.Sources)-1
	if s.NoHeader || edges < enoughRows || first[len(first)-1] != strconv.Itoa(edges) {
		return nil
	}
	nodes, _ := records.DirectRef(first[0])
	if int(nodes)+1 < int(max(slices.Max(e.Sources[1:]), slices.Max(e.Targets[1:]))) && int(nodes) != setOf(e.Sources[1:], e.Targets[1:]).size() {
		return nil
	}
	return s.stop("the first row may be a relationship, or the numbers of nodes and of relationships",
		fmt.Sprintf("use --skip-lines %d if it gives the numbers, or else --no-header", s.firstLine))
}

// verifyWeights catches a third column that holds times, or ids that belong with those of the second.
func (s *shape) verifyWeights(e *records.Edges) error {
	weights := e.Find(records.WeightProperty)
	if weights == nil || weights.Kinds != value.TypeInt || s.width != 3 || s.Weight != "" || s.column(1).content != wholeNumbers {
		return nil
	}
	var third refSet
	loops := 0
	for lookup := range e.To.Lookups() {
		for row, v := range weights.All() {
			if r, isID := lookup(v.Int()); isID {
				third.add(r)
				if r == e.Targets[row] {
					loops++
				}
			}
		}
	}
	sources, targets := setOf(e.Sources), setOf(e.Targets)
	plain, later := sources.overlap(targets), targets.overlap(third)
	if e.From != e.To {
		plain = 0
	}
	const clearOverlap = 0.2 // weights are small numbers, so they are bound to meet some ids
	switch {
	case later >= clearOverlap && later > 2*plain && targets.size() > 1 && third.size() > 1 && loops*2 < len(e.Sources) && !s.namesLabels():
	case sources.overlap(third) >= max(clearOverlap, 2*plain) && third.size() > max(targets.size(), enoughRows):
		return s.ask("the second column may be the type of a link between the other two")
	case len(s.rows) >= enoughRows && s.column(0).countsRows() && sources.size() == len(e.Sources) && plain < leastOverlap && s.mayBeIDs(2):
	default:
		return nil
	}
	return s.stop("cannot tell which columns hold the ids: the first may be a time or a row number",
		"use --source 2 --target 3 if it is, or --source 1 --target 2 if the third is a weight")
}

// verifyOneKind catches two kinds of thing that share numbers, as users and films do. Only chance then makes a row's
// two numbers equal, where a network of one kind has no loops, or many.
func (s *shape) verifyOneKind(e *records.Edges) error {
	sources, targets := setOf(e.Sources), setOf(e.Targets)
	if sources.overlap(targets) == 0 {
		return nil
	}
	loops, byChance := countLoops(e)
	const clearlyExpected = 10 // chance then gives no loop once in 20,000 times
	if loops == 0 && byChance >= clearlyExpected {
		return nil
	}
	pair, a, b := [2]int(s.keys), sources.size(), targets.size()
	ownNumberings := loops > 0 && float64(loops) < 3*byChance+3 && min(a, b) >= enoughRows && 10*min(a, b) < 9*max(a, b) &&
		(sources.isUnbroken() || targets.isUnbroken() || loops >= enoughRows && float64(loops) > byChance/3) && sources.overlap(targets) < 0.9
	if s.basis != byData && !s.identifiesTwoThings(pair) && (!ownNumberings || s.titled || s.basis == byFlags) {
		return nil
	}
	return s.stop(fmt.Sprintf("columns %d and %d have numbers in common, which may or may not name the same things", pair[0]+1, pair[1]+1),
		fmt.Sprintf("for two kinds of node add %s; for one kind add --label %s", s.labelFlags(pair), records.DefaultLabel))
}

// countLoops also estimates, from evenly spaced rows, how many there would be if the ends were unrelated.
func countLoops(e *records.Edges) (loops int, byChance float64) {
	for row, source := range e.Sources {
		if source == e.Targets[row] {
			loops++
		}
	}
	const sampled = 20_000
	step, counts, rows, meetings := len(e.Sources)/sampled+1, map[records.Ref]int{}, 0, 0
	for row := 0; row < len(e.Sources); row += step {
		e.Room.Jumped()
		counts[e.Sources[row]]++
		rows++
	}
	for row := 0; row < len(e.Sources); row += step {
		e.Room.Jumped()
		meetings += counts[e.Targets[row]]
	}
	return loops, float64(len(e.Sources)) * float64(meetings) / float64(rows) / float64(rows)
}

// checkGuessedWeights catches times in a third column that has no name.
func (t *delimited) checkGuessedWeights(weights *records.Column) error {
	times, all := 0, 0
	for _, v := range weights.All() {
		all++
		if looksLikeTime(v.Float()) {
			times++
		}
	}
	if times*2 <= all {
		return nil
	}
	return t.stop("the third column looks like times rather than weights",
		"use "+t.headings[:max(3, min(t.top.width, len(t.headings)))].columnsFlag(2, "time")+" to keep it as a time, or --weight 3 if it is a weight")
}

// checkTotalRow catches a spreadsheet's last row of sums, which would otherwise become a node.
func (in reader) checkTotalRow(nodes *records.Nodes) error {
	last := len(nodes.Numbers) - 1
	if last < 2 || nodes.Numbers[last] < records.DirectRefs {
		return nil
	}
	isTotal := false
	nodes.Space.Each(func(r records.Ref, id string) {
		if r == nodes.Numbers[last] {
			isTotal = namesTotal(id)
		}
	})
	for _, column := range nodes.Columns {
		if !isTotal || column.Kinds&^value.TypeNumber != 0 || column.At(last).IsNull() {
			continue
		}
		total, sum := column.At(last).Float(), 0.0
		for _, v := range column.All() {
			sum += v.Float()
		}
		if ratio := sum / total; ratio > 1.999 && ratio < 2.001 {
			return in.Errorf(nodes.Lines[last], "this row is a total of the column %s, not a node", input.Excerpt(column.Name)).
				WithHint("remove the row, or use --text to keep it")
		}
	}
	return nil
}

func namesTotal(title string) bool {
	return slices.Contains([]string{"total", "totals", "sum", "grand total"}, strings.ToLower(strings.TrimSuffix(title, ":")))
}
