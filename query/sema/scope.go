package sema

import (
	"maps"
	"slices"
	"strconv"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
)

// Slot is a place in the row. One step gives it its value, and a variable that is only renamed keeps its slot.
type Slot int32

// NoSlot stands for the lack of a slot.
const NoSlot Slot = 0

// symbol is what a name stands for.
type symbol struct {
	slot       Slot
	typ, items value.Type
}

type scope struct {
	names  map[string]symbol
	parent *scope
}

func newScope(parent *scope) *scope { return &scope{names: map[string]symbol{}, parent: parent} }

func (s *scope) find(name string) (symbol, bool) {
	for ; s != nil; s = s.parent {
		if found, ok := s.names[name]; ok {
			return found, true
		}
	}
	return symbol{}, false
}

// visible returns the names in scope, in order.
func (s *scope) visible() (names []string) {
	for ; s != nil; s = s.parent {
		names = slices.AppendSeq(names, maps.Keys(s.names))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (r *resolver) nextSlot() Slot { return Slot(len(r.Slots)) }

func (r *resolver) newSlot(name string) Slot {
	slot := r.nextSlot()
	if name == "" {
		name = madeUpName(slot)
	}
	r.Slots = append(r.Slots, SlotInfo{Name: name})
	return slot
}

func madeUpName(slot Slot) string { return "_" + strconv.Itoa(int(slot)) }

func (r *resolver) slotsSince(first Slot) (slots []Slot) {
	for slot := first; slot < r.nextSlot(); slot++ {
		slots = append(slots, slot)
	}
	return slots
}

// shadow gives a variable a new slot, hiding any other of its name. A nil variable gets a slot with no name.
func (r *resolver) shadow(v *ast.Variable, typ, items value.Type) Slot {
	if v == nil {
		return r.newSlot("")
	}
	slot := r.newSlot(v.Name)
	r.scope.names[v.Name] = symbol{slot, typ, items}
	return slot
}

// declare is shadow for a name that must be new.
func (r *resolver) declare(v *ast.Variable, typ, items value.Type) Slot {
	r.requireUnbound(v)
	return r.shadow(v, typ, items)
}

func (r *resolver) requireUnbound(v *ast.Variable) {
	if r.isBound(v) {
		r.fail(v, "VariableAlreadyBound", "the variable %s is already declared", v.Name)
	}
}

func (r *resolver) isBound(v *ast.Variable) bool {
	if v == nil {
		return false
	}
	_, found := r.scope.find(v.Name)
	return found
}

// variable resolves a use of a name.
func (r *resolver) variable(v *ast.Variable) *Expr {
	found, ok := r.scope.find(v.Name)
	if !ok {
		r.raise(v, diag.New(diag.Syntax, "UndefinedVariable", "there is no variable named %s", v.Name).Suggest(v.Name, r.scope.visible()))
	}
	r.use(found.slot)
	return reference(v, found)
}

func (r *resolver) use(slot Slot) {
	r.Slots[slot].Used = true
	r.uses = append(r.uses, slot)
}

func reference(source ast.Expr, to symbol) *Expr {
	return &Expr{Kind: Variable, Source: source, Slot: to.slot, Type: to.typ, Items: to.items, Free: []Slot{to.slot}}
}

// slotExpr refers to a slot that the statement need not have named.
func (r *resolver) slotExpr(at place, slot Slot, typ value.Type) *Expr {
	name := &ast.Variable{Offset: ast.Offset(at.Pos()), Name: r.Slots[slot].Name}
	return reference(name, symbol{slot, typ, value.TypeAny})
}
