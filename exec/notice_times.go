package exec

import (
	"fmt"
	"iter"
	"sync/atomic"

	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
	"github.com/cgdb/cgdb/query/sema"
	"github.com/cgdb/cgdb/storage"
)

// A time is neither equal to, before nor after a value of another kind, so such a comparison silently matches nothing.
// It is found by looking at what the property holds rather than at each row, which costs scans nothing and also serves
// an index, where the stored values are never met.

// watchedComparison is a comparison with what earlier runs learnt about its property.
type watchedComparison struct {
	sema.Comparison
	key atomic.Uint32
	// witness is the node or relationship whose value last showed the comparison to be sound. Most runs read only that.
	witness atomic.Uint32
}

func watchComparisons(comparisons []sema.Comparison) []watchedComparison {
	watched := make([]watchedComparison, len(comparisons))
	for i, comparison := range comparisons {
		watched[i].Comparison = comparison
	}
	return watched
}

// noteGivenComparisons checks the comparisons with constants and parameters. The machine reports the others' values.
func (p *Program) noteGivenComparisons(request *Request) (raised bool) {
	for i := range p.compared {
		other := p.compared[i].Other
		given := value.Null
		if other.Kind == sema.Constant {
			given = other.Value
		} else if other.Kind == sema.Parameter && other.Index < len(request.Params) { // EXPLAIN needs none
			given = request.Params[other.Index]
		}
		raised = p.noteComparison(request.Tx, request.Notices, i, given) || raised
	}
	return raised
}

// noteComparison raises a notice if the i-th comparison sets a time against a value of another kind.
func (p *Program) noteComparison(tx *storage.Tx, notices *proc.Notices, i int, other value.Value) (raised bool) {
	c := &p.compared[i]
	if c.InList && len(other.List()) > 0 {
		other = other.List()[0]
	} else if c.InList || other.IsNull() {
		return false
	}
	return c.note(tx, notices, func() string { return diag.Locate(p.source, c.Property.Source.Pos()).Prefix() }, other.Kind())
}

// NoteComparisons raises the notices that the filter would in a WHERE, each after a prefix. It runs no condition, so it
// goes by the kind of value that the text compares a property with.
func (f *Filter) NoteComparisons(tx *storage.Tx, notices *proc.Notices, prefix string) {
	for i := range f.compared {
		c := &f.compared[i]
		if other := c.writtenKind(); other != value.KindNull {
			c.note(tx, notices, func() string { return prefix }, other)
		}
	}
}

// writtenKind returns the kind of the other value, or of the first in its list, or null if only a run can tell.
func (c *watchedComparison) writtenKind() value.Kind {
	other := c.Other
	switch {
	case !c.InList:
	case len(other.Value.List()) > 0:
		return other.Value.List()[0].Kind()
	case other.Kind == sema.List && len(other.Args) > 0:
		other = other.Args[0]
	default:
		return value.KindNull
	}
	switch {
	case other.Kind == sema.Constant:
		return other.Value.Kind()
	case other.Type == value.TypeString:
		return value.KindString
	}
	return other.TimeKind()
}

func (c *watchedComparison) note(tx *storage.Tx, notices *proc.Notices, prefix func() string, other value.Kind) (raised bool) {
	notice := unorderedDurations
	if other != value.KindDuration || !c.Orders() {
		stored := c.clashingKind(tx, other)
		if stored == value.KindNull {
			return false
		}
		notice = c.notice(stored, other)
	}
	notices.Add(prefix() + notice)
	return true
}

const unorderedDurations = "no duration is less or greater than another value, since months and days vary in length; " +
	"add it to a time and compare the times, as in since + duration('P1D') < datetime()"

func clash(a, b value.Kind) bool {
	return a != b && b != value.KindNull && (a.IsTemporal() || b.IsTemporal())
}

// clashingKind returns a kind that the property holds, if all of a sample clash with the other kind, and otherwise null.
func (c *watchedComparison) clashingKind(tx *storage.Tx, other value.Kind) value.Kind {
	if computed := c.Property.TimeKind(); computed != value.KindNull {
		if clash(computed, other) {
			return computed
		}
		return value.KindNull
	}
	number, found := findName(tx, sema.Name{Kind: sema.KeyName, Text: c.Property.Name}, &c.key)
	if !found {
		return value.KindNull
	}
	key, witness := storage.KeyID(number), c.witness.Load()
	read, sample := (*storage.Tx).NodeProperty, (*storage.Tx).SampleNodeProperty
	if c.Property.Args[0].Type == value.TypeRel {
		read, sample = (*storage.Tx).RelProperty, (*storage.Tx).SampleRelProperty
	}
	if v := read(tx, witness, key); !v.IsNull() && !clash(v.Kind(), other) {
		return value.KindNull
	}
	return c.seekWitness(sample(tx, key, witness), other)
}

// seekWitness looks for a value that does not clash with the other kind. Failing that, it returns the kind of one that does.
func (c *watchedComparison) seekWitness(sample iter.Seq2[uint32, value.Value], other value.Kind) (stored value.Kind) {
	for place, v := range sample {
		stored = v.Kind()
		if !clash(stored, other) {
			c.witness.Store(place)
			return value.KindNull
		}
	}
	return stored
}

func (c *watchedComparison) notice(stored, other value.Kind) string {
	const longest = 60
	property, given := fmt.Sprintf("%.*s", longest, c.Property), c.Other.String()
	if c.InList || len(given) > longest {
		given = "..."
	}
	if c.Unnamed {
		property = "the property " + c.Property.Name
	}
	notice := fmt.Sprintf("%s holds %s values, which cannot be compared with %s values", property, stored, other)
	if c.Searches() && stored.IsTemporal() {
		return fmt.Sprintf("%s; write toString(%s)", notice, property)
	}
	if c.Unnamed && !convertible(other, stored) { // the other advice would need a variable
		return notice
	}
	if _, isOperation := c.Other.Source.(*ast.Binary); isOperation && value.TypeNumber.Accepts(stored) {
		given = "(" + given + ")" // a part of it is taken
	}
	if advice := conversion(property, stored, given, other); advice != "" {
		return notice + "; write " + advice
	}
	if advice := conversion(given, other, property, stored); advice != "" {
		return notice + "; write " + advice
	}
	return notice
}

// narrowerKinds holds the kinds that can be made from each kind of time by leaving a part out.
var narrowerKinds = map[value.Kind]value.Type{
	value.KindDateTime:      value.TypeMoment,
	value.KindLocalDateTime: value.TypeDate | value.TypeLocalTime,
	value.KindTime:          value.TypeLocalTime,
}

// convertible reports whether a value can be made a time of some kind by the function of that name.
func convertible(from, to value.Kind) bool {
	return to.IsTemporal() && (from == value.KindString || narrowerKinds[from].Accepts(to))
}

// conversion says how to make an expression comparable with a time, if it can be.
func conversion(time string, timeKind value.Kind, other string, otherKind value.Kind) string {
	isNumber := value.TypeNumber.Accepts(otherKind)
	switch {
	case !timeKind.IsTemporal():
		return ""
	case convertible(otherKind, timeKind):
		return fmt.Sprintf("%s(%s)", timeKind, other)
	case isNumber && timeKind == value.KindDateTime:
		return fmt.Sprintf("%[1]s.epochSeconds, %[1]s.epochMillis or %[1]s.year", time)
	case isNumber && timeKind == value.KindDuration:
		return fmt.Sprintf("a part such as %s.days", time)
	case isNumber && (timeKind == value.KindTime || timeKind == value.KindLocalTime):
		return fmt.Sprintf("a part such as %s.hour", time)
	case isNumber:
		return fmt.Sprintf("a part such as %s.year", time)
	}
	return ""
}
