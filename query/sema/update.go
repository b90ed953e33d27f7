package sema

import (
	"slices"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
)

// create adds to the CREATE before it if there is one: scripts often have thousands in a row.
func (r *resolver) create(c *ast.Create) {
	var step *Create
	if len(r.steps) > 0 {
		step, _ = r.steps[len(r.steps)-1].(*Create)
	}
	if step == nil || len(step.Paths) > 0 || hasSubquery(c.Patterns) {
		step = &Create{}
		r.add(step)
	}
	for _, pattern := range c.Patterns {
		r.creates(step, pattern, false)
	}
}

func hasSubquery(patterns []*ast.Pattern) (found bool) {
	for _, pattern := range patterns {
		ast.Inspect(&ast.PatternExpr{Pattern: pattern}, func(e ast.Expr) bool {
			switch e := e.(type) {
			case *ast.Subquery, *ast.PatternComprehension:
				found = true
			case *ast.PatternExpr:
				found = found || e.Pattern != pattern
			}
			return !found
		})
	}
	return found
}

// creates adds a pattern's new elements to step, and returns the slots of all its nodes.
func (r *resolver) creates(step *Create, pattern *ast.Pattern, merging bool) (nodes []Slot) {
	if pattern.Shortest != ast.EveryPath {
		r.fail(pattern, "InvalidShortestPath", "a shortest path cannot be created")
	}
	nodes = []Slot{r.createsNode(step, pattern.Nodes[0], len(pattern.Rels) == 0)}
	parts := []Slot{nodes[0]}
	for i, source := range pattern.Rels {
		r.requireUnbound(source.Variable)
		switch {
		case source.Length != nil:
			r.fail(source, "CreatingVarLength", "a relationship of variable length cannot be created")
		case len(source.Types) != 1:
			r.fail(source, "NoSingleRelationshipType", "a new relationship needs exactly one type, as in -[:KNOWS]->")
		case source.Direction == ast.Either && !merging:
			r.fail(source, "RequiresDirectedRelationship", "a new relationship needs one direction, -> or <-")
		}
		nodes = append(nodes, r.createsNode(step, pattern.Nodes[i+1], false))
		properties := r.properties(source.Properties)
		slot := r.declare(source.Variable, value.TypeRel, value.TypeAny)
		rel := &Rel{Slot: slot, From: nodes[i], To: nodes[i+1], Types: source.Types, Direction: source.Direction}
		step.Elements = append(step.Elements, &Element{At: source.Offset, Slot: slot, Rel: rel, Properties: properties})
		parts = append(parts, slot)
	}
	step.Paths = append(step.Paths, r.path(pattern, parts)...)
	return nodes
}

func (r *resolver) createsNode(step *Create, source *ast.NodePattern, alone bool) Slot {
	if r.isBound(source.Variable) && !alone && len(source.Labels) == 0 && source.Properties == nil {
		return r.boundElement(source.Variable, value.TypeNode).Slot
	}
	r.requireUnbound(source.Variable)
	properties := r.properties(source.Properties)
	slot := r.shadow(source.Variable, value.TypeNode, value.TypeAny)
	step.Elements = append(step.Elements, &Element{At: source.Offset, Slot: slot, Labels: source.Labels, Properties: properties})
	return slot
}

func (r *resolver) merge(c *ast.Merge) {
	r.limitPatterns(c.Pattern)
	for _, properties := range ast.Children(&ast.PatternExpr{Pattern: c.Pattern}) {
		r.refuseParameter(*properties)
	}
	first, create := r.nextSlot(), &Create{}
	nodes := r.creates(create, c.Pattern, true)
	slices.Sort(nodes)
	match := &Match{Nodes: slices.Compact(nodes), Paths: create.Paths}
	for _, node := range match.Nodes {
		if node < first {
			match.Given = append(match.Given, present(r.slotExpr(c, node, value.TypeNode)))
		}
	}
	for _, element := range create.Elements {
		typ := value.TypeNode
		if element.Rel != nil {
			typ, match.Rels = value.TypeRel, append(match.Rels, element.Rel)
		}
		match.New = append(match.New, element.Slot)
		match.Given = append(match.Given, r.describes(r.slotExpr(element.At, element.Slot, typ), element.Labels, element.Properties)...)
	}
	for _, path := range create.Paths {
		match.New = append(match.New, path.Slot)
	}
	r.add(&Merge{Match: match, Create: create, OnCreate: r.set(c.OnCreate), OnMatch: r.set(c.OnMatch)})
}

func (r *resolver) set(items []*ast.SetItem) *Set {
	step := &Set{}
	for _, item := range items {
		target, given := entity, value.TypeAny
		switch item.Kind {
		case ast.AddLabels, ast.RemoveLabels:
			target = value.TypeNode
		case ast.ReplaceProperties, ast.MergeProperties:
			given = keyed
		case ast.SetProperty, ast.RemoveProperty:
		}
		step.Changes = append(step.Changes, Change{item, r.typed(item.Target, target), r.optional(item.Value, given, item, value.Null)})
	}
	return step
}

func (r *resolver) delete(c *ast.Delete) {
	step := &Delete{Detach: c.Detach}
	for _, target := range c.Targets {
		if _, ok := target.(*ast.HasLabels); ok {
			r.raise(target, diag.New(diag.Syntax, "InvalidDelete", "DELETE cannot take a label or a type").WithHint("REMOVE takes a label off a node"))
		}
		step.Targets = append(step.Targets, r.typed(target, entity|value.TypePath|value.TypeList))
	}
	r.add(step)
}

func (r *resolver) foreach(c *ast.Foreach) {
	step := &Foreach{Binding: Binding{Expr: r.typed(c.List, value.TypeList)}}
	step.Body = r.apart(func() {
		step.Slot = r.shadow(c.Variable, step.Expr.Items, value.TypeAny)
		for _, clause := range c.Clauses {
			if !isUpdate(clause) {
				r.fail(clause, "InvalidClauseComposition", "FOREACH can hold only clauses that write")
			}
			r.clause(clause)
		}
	})
	r.add(step)
}
