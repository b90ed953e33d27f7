package sema

import (
	"slices"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
)

func (r *resolver) parameter(s *ast.Parameter) *Expr {
	index, known := r.parameters[s.Name]
	if !known {
		index = len(r.Parameters)
		r.parameters[s.Name], r.Parameters = index, append(r.Parameters, s)
	}
	return finish(Expr{Kind: Parameter, Source: s, Index: index, hasParameter: true})
}

// fromParameter reports whether e may give a part of a parameter.
func (r *resolver) fromParameter(e *Expr) bool {
	return e.hasParameter || slices.ContainsFunc(e.Free, func(slot Slot) bool { return r.Slots[slot].fromParameter })
}

// noteSource records that a slot holds what e gives, or its items.
func (r *resolver) noteSource(slot Slot, e *Expr) { r.Slots[slot].fromParameter = r.fromParameter(e) }

// noteKey records that a key is read from subject.
func (r *resolver) noteKey(subject *Expr, key string) {
	if subject.Type&value.TypeMap != 0 && r.fromParameter(subject) {
		r.ParameterKeys = append(r.ParameterKeys, key)
	}
}
