// Package columnar fits values of any kinds into the typed columns of Parquet and Arrow.
//
// A [Survey] sees all of a column's values, and then gives the [Type] that holds each of them (types.go,
// times.go). parquet.go writes such columns, and reading.go makes values of what the two formats store. Arrow's writer and
// reader are package arrowstream, which only the programs that need it link.
package columnar

import (
	"maps"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/graphio/literal"
	"github.com/cgdb/cgdb/internal/temporal"
	"github.com/cgdb/cgdb/internal/value"
)

// Type is the type of a column, of a list's items or of a struct's member. A value of any type may be null.
type Type struct {
	// Kind is null if all the values are, and map for a struct.
	Kind value.Kind
	// JSON is set for text that spells values which share no other type.
	JSON bool
	// Members is the members of a struct, or the one item of a list.
	Members []Field

	// Times is set for text that spells times or durations which no other type holds.
	Times bool
	// Nanos is set for times or durations that are counted in nanoseconds rather than microseconds.
	Nanos bool
	// Days is set for durations in whose counts each 24 hours stands for a day.
	Days bool
	// Zone is the one in which a column of datetimes is shown.
	Zone      string
	zonesLost bool
	offset    string // that all the values have, if Zone is not it
}

// Field is a named type.
type Field struct {
	Name string
	Type
}

// Batch is some rows of a table. At may be called from several goroutines.
type Batch struct {
	Rows int
	At   func(column, row int) value.Value
}

// Text spells a value for a type whose kind is string.
func (t *Type) Text(v value.Value) string {
	if t.JSON {
		return string(literal.AppendJSON(nil, v))
	}
	return strings.ToValidUTF8(literal.PlainText(v), "\uFFFD")
}

// HasJSON reports whether any part of the type is JSON text.
func (t *Type) HasJSON() bool {
	return t.JSON || slices.ContainsFunc(t.Members, func(f Field) bool { return f.HasJSON() })
}

// Losses tells what the field's type does not keep of its values' kinds.
func (f Field) Losses() (notes []string) {
	switch {
	case f.JSON:
		notes = append(notes, f.Name+" has values that share no type, and is written as JSON text")
	case f.Times:
		notes = append(notes, f.Name+" has times that no type of the format holds, and is written as ISO 8601 text")
	case f.zonesLost:
		notes = append(notes, f.Name+" is written as the same instants in UTC, because a column has one zone, named or of whole hours")
	}
	for _, member := range f.Members {
		if f.Kind == value.KindList {
			member.Name = f.Name + "[]"
		} else {
			member.Name = f.Name + "." + member.Name
		}
		notes = append(notes, member.Losses()...)
	}
	return notes
}

const (
	// Maps with more keys among them use their keys as data, and would make a struct that is nearly all nulls.
	maxMembers = 256
	// Arrow's readers stop at 64 levels and Parquet's at 100, of which a list takes two.
	maxDepth = 30
)

// Survey learns the type of a column from its values. The zero Survey has seen none.
type Survey struct {
	kinds     value.Type
	inexact   bool // some integer is not a float
	shapeless bool // the values are too deep, or have too many keys
	times     timeSurvey
	items     *Survey
	members   map[string]*Survey
}

// Add takes one value into account.
func (s *Survey) Add(v value.Value) { s.add(v, 0) }

func (s *Survey) add(v value.Value, depth int) {
	if v.IsNull() || s.shapeless {
		return
	}
	s.kinds |= v.Kind().Type()
	s.shapeless = depth > maxDepth
	switch v.Kind() {
	case value.KindInt:
		s.inexact = s.inexact || v.Int() > 1<<53 || v.Int() < -1<<53
	case value.KindList:
		if s.items == nil {
			s.items = &Survey{}
		}
		for _, item := range v.List() {
			s.items.add(item, depth+1)
		}
	case value.KindMap:
		s.addMembers(v.Fields(), depth+1)
	default:
		if v.Kind().IsTemporal() {
			s.times.add(v)
		}
	}
}

func (s *Survey) addMembers(fields []value.Field, depth int) {
	if s.members == nil {
		s.members = map[string]*Survey{}
	}
	for _, f := range fields {
		member := s.members[f.Key]
		if member == nil {
			member = &Survey{}
			s.members[f.Key] = member
		}
		member.add(f.Value, depth)
	}
	s.shapeless = s.shapeless || len(s.members) > maxMembers
}

// Type returns a type that holds every value that was added.
func (s *Survey) Type() Type {
	asJSON := Type{Kind: value.KindString, JSON: true}
	switch {
	case s.kinds == 0:
		return Type{}
	case s.shapeless:
		return asJSON
	case s.kinds == value.TypeNumber && !s.inexact:
		return Type{Kind: value.KindFloat}
	case s.kinds == value.TypeList:
		return Type{Kind: value.KindList, Members: []Field{{"element", s.items.Type()}}}
	case s.kinds == value.TypeMap:
		return s.structType()
	}
	for kind := range value.Kinds() {
		if s.kinds == kind.Type() && kind.IsTemporal() {
			return s.times.typeOf(kind)
		}
		if s.kinds == kind.Type() {
			return Type{Kind: kind}
		}
	}
	if s.kinds&^value.TypeTemporal == 0 {
		return Type{Kind: value.KindString, Times: true}
	}
	return asJSON
}

// Exact reports whether a reader of the type gets back just the values that were added, in Python's own types.
// A map does not, since a struct cannot tell an absent key from a null.
func (s *Survey) Exact() bool {
	switch {
	case s.shapeless || s.kinds&(s.kinds-1) != 0 || s.kinds == value.TypeMap:
		return false
	case s.kinds == value.TypeList:
		return s.items.Exact()
	case s.kinds&value.TypeTemporal != 0:
		const firstYear = 1968 * 365 * temporal.SecondsPerDay // before 1970; Python has no earlier time
		t := s.Type()
		return !t.Times && !t.Nanos && !t.zonesLost && s.times.furthest < firstYear
	}
	return true
}

func (s *Survey) structType() Type {
	if len(s.members) == 0 { // Parquet has no struct without members, so these are the text {}
		return Type{Kind: value.KindString}
	}
	t := Type{Kind: value.KindMap}
	for _, key := range slices.Sorted(maps.Keys(s.members)) {
		t.Members = append(t.Members, Field{key, s.members[key].Type()})
	}
	return t
}
