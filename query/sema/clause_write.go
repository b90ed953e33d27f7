package sema

import (
	"slices"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
)

// create adds to the CREATE before it if there is one: scripts often have thousands in a row. Only a subquery
// could tell the difference.
func (r *resolver) create(c *ast.Create) {
	step := &Create{}
	for _, pattern := range c.Patterns {
		r.createPattern(step, pattern, false)
	}
	var before *Create
	if len(r.steps) > 0 {
		before, _ = r.steps[len(r.steps)-1].(*Create)
	}
	step.searches = slices.ContainsFunc(step.Elements, func(e *Element) bool { return e.Properties != nil && e.Properties.HasSubquery })
	if before == nil || len(before.Paths) > 0 || before.searches || step.searches {
		r.add(step)
	} else {
		before.Elements, before.Paths = append(before.Elements, step.Elements...), step.Paths
	}
}

// checkCreatable refuses what an element of a pattern can have only in a MATCH.
func (r *resolver) checkCreatable(merging bool, properties ast.Expr, conditions ...ast.Expr) {
	if merging {
		r.refuseParameter(properties)
	}
	for _, condition := range conditions {
		if condition != nil {
			r.fail(condition, "UnexpectedSyntax", "CREATE and MERGE take neither a label expression nor a WHERE")
		}
	}
}

// createPattern adds a pattern's new elements to step, and returns the slots of all its nodes.
func (r *resolver) createPattern(step *Create, pattern *ast.Pattern, merging bool) (nodes []Slot) {
	if pattern.Shortest.Selects() {
		r.fail(pattern, "InvalidShortestPath", "a shortest path cannot be created")
	}
	r.checkCreatable(merging, nil, pattern.Where...)
	for _, node := range pattern.Nodes {
		r.checkCreatable(merging, node.Properties, node.LabelTest, node.Where)
	}
	nodes = []Slot{r.createsNode(step, pattern.Nodes[0], len(pattern.Rels) == 0)}
	parts := []Slot{nodes[0]}
	for i, source := range pattern.Rels {
		r.checkCreatable(merging, source.Properties, source.TypeTest, source.Where)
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
		r.noteWritten(TypeName, source.Types...)
		r.noteWrittenKeys(properties)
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
	r.noteWritten(LabelName, source.Labels...)
	r.noteWrittenKeys(properties)
	slot := r.shadow(source.Variable, value.TypeNode, value.TypeAny)
	step.Elements = append(step.Elements, &Element{At: source.Offset, Slot: slot, Labels: source.Labels, Properties: properties})
	return slot
}

func (r *resolver) merge(c *ast.Merge) {
	r.limitPatterns(c.Pattern)
	first, create := r.nextSlot(), &Create{}
	nodes := r.createPattern(create, c.Pattern, true)
	slices.Sort(nodes)
	match := &Match{Nodes: slices.Compact(nodes), Paths: create.Paths}
	for _, node := range match.Nodes {
		if node < first {
			match.Given = append(match.Given, present(r.slotExpr(c, node, value.TypeNode)))
		}
	}
	for _, element := range create.Elements {
		typ, key := value.TypeNode, LoadedKey{Labels: element.Labels, Merging: true}
		if element.Rel != nil {
			typ, match.Rels = value.TypeRel, append(match.Rels, element.Rel)
			key.Labels, key.OfRel = element.Rel.Types, true
		}
		r.reconcile(element.Properties, key)
		match.New = append(match.New, element.Slot)
		match.Given = append(match.Given, r.elementConditions(r.slotExpr(element.At, element.Slot, typ), element.Labels, element.Properties)...)
	}
	for _, path := range create.Paths {
		match.New = append(match.New, path.Slot)
	}
	r.add(&Merge{Match: match, Create: create, OnCreate: r.set(c.OnCreate), OnMatch: r.set(c.OnMatch)})
}

func (r *resolver) set(items []*ast.SetItem) *Set {
	step := &Set{}
	for _, item := range items {
		target, given := value.TypeEntity, value.TypeAny
		switch item.Kind {
		case ast.AddLabels, ast.RemoveLabels:
			target, given = value.TypeNode, value.TypeString|value.TypeList
		case ast.ReplaceProperties, ast.MergeProperties:
			given = value.TypeKeyed
		case ast.SetProperty, ast.RemoveProperty:
		}
		change := Change{
			Source: item, Target: r.typed(item.Target, target), Value: r.optional(item.Value, given, item, value.Null),
			Key: r.optional(item.ComputedKey, value.TypeString, item, value.String(item.Key)),
		}
		r.noteNames(change)
		step.Changes = append(step.Changes, change)
	}
	return step
}

func (r *resolver) delete(c *ast.Delete) {
	step := &Delete{Detach: c.Detach}
	for _, target := range c.Targets {
		if _, ok := target.(*ast.HasLabels); ok {
			r.raise(target, diag.New(diag.Syntax, "InvalidDelete", "DELETE cannot take a label or a type").WithHint("REMOVE takes a label off a node"))
		}
		step.Targets = append(step.Targets, r.typed(target, value.TypeEntity|value.TypePath|value.TypeList))
	}
	r.add(step)
}

func (r *resolver) foreach(c *ast.Foreach) {
	step := &Foreach{Binding: Binding{Expr: r.typed(c.List, value.TypeList)}}
	step.Body = r.inOwnScope(func() {
		step.Slot = r.shadow(c.Variable, step.Expr.Items, value.TypeAny)
		r.noteSource(step.Slot, step.Expr)
		for _, clause := range c.Clauses {
			if !isWrite(clause) {
				r.fail(clause, "InvalidClauseComposition", "FOREACH can hold only clauses that write")
			}
			r.clause(clause)
		}
	})
	r.add(step)
}
