package sema

import (
	"slices"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
)

// Footprint is the part of the graph that something reads or changes.
type Footprint struct {
	// Search is a read by a pattern or a procedure, which any write may affect.
	Search bool
	// Whole is any property or label of an element that exists already.
	Whole bool
	// Keys holds the properties, of such elements, that are known by name.
	Keys []string
}

// Empty reports whether f covers nothing.
func (f *Footprint) Empty() bool { return !f.Search && !f.Whole && len(f.Keys) == 0 }

// AffectedBy reports whether the reads in f may give other answers after a write. Every write may create elements,
// so changes holds only what it does to those that exist.
func (f *Footprint) AffectedBy(changes Footprint) bool {
	switch {
	case f.Search:
		return true
	case f.Empty() || changes.Empty():
		return false
	case f.Whole || changes.Whole:
		return true
	}
	return slices.ContainsFunc(f.Keys, func(key string) bool { return slices.Contains(changes.Keys, key) })
}

func (f *Footprint) addKey(key string) {
	const mostKeys = 64 // keeps planning linear
	if len(f.Keys) == mostKeys {
		f.Whole = true
	} else if !slices.Contains(f.Keys, key) {
		f.Keys = append(f.Keys, key)
	}
}

// AddReads adds what computing e may read. A value of unknown type, such as a parameter, may be a node.
func (f *Footprint) AddReads(e *Expr) {
	ofElement := len(e.Args) > 0 && e.Args[0].Type&value.TypeEntity != 0
	switch {
	case e.Kind == Nested:
		f.Search = true
	case !ofElement:
	case e.Kind == Property:
		f.addKey(e.Name)
	case e.Op == ast.Index && e.Args[1].Kind == Constant && e.Args[1].Type == value.TypeString:
		f.addKey(e.Args[1].Value.Text())
	case e.Op == ast.Index && e.Args[1].Type&value.TypeString != 0, e.Kind == HasLabels, e.AllKeys, e.ReadsElement:
		f.Whole = true
	}
	for _, arg := range e.Args {
		f.AddReads(arg)
	}
}

// AddChanges adds what steps do to the elements that exist before them, and reports whether any step writes.
func (f *Footprint) AddChanges(steps ...Step) (writes bool) {
	for _, step := range steps {
		writes = f.addChanges(step) || writes
	}
	return writes
}

func (f *Footprint) addChanges(step Step) (writes bool) {
	switch s := step.(type) {
	case *Create:
	case *Set:
		f.addSet(s, nil)
	case *Merge:
		f.addSet(s.OnMatch, nil)
		f.addSet(s.OnCreate, s.Match.New)
	case *Delete, *Schema:
		f.Whole = true
	case *Call:
		f.Whole = f.Whole || s.Procedure.Writes
		return s.Procedure.Writes
	case *Foreach:
		return f.AddChanges(s.Body...)
	case *Apply:
		return f.AddChanges(s.Body...)
	case *Union:
		return f.AddChanges(slices.Concat(s.Branches...)...)
	default:
		return false
	}
	return true
}

// addSet leaves out the changes to the elements in created, which nothing earlier can have read.
func (f *Footprint) addSet(s *Set, created []Slot) {
	for _, change := range s.Changes {
		oneProperty := change.Source.Kind == ast.SetProperty || change.Source.Kind == ast.RemoveProperty
		switch {
		case slices.ContainsFunc(created, change.Target.Is):
		case oneProperty && change.Key.Kind == Constant:
			f.addKey(change.Key.Value.Text())
		default:
			f.Whole = true
		}
	}
}
