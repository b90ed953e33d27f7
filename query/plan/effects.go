package plan

import (
	"slices"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
	"github.com/cgdb/cgdb/query/sema"
)

// effects is what a step reads and writes, in enough detail to tell that two steps cannot affect each other.
// Rows may then stream through both, where they would otherwise wait at a barrier.
type effects struct {
	reads, changes sema.Footprint
	matches        bool       // it has a pattern, and so reads labels
	soughtNodes    [][]string // the labels of each node that it finds other than through a relationship
	soughtRels     [][]string // the types that each relationship may have; none means any

	writes, unknownWrites bool
	madeNodes             [][]string
	madeRels              []string
	madeKeys              sema.Footprint
	// plainMerge is set for a MERGE of one node that has no ON CREATE or ON MATCH.
	plainMerge bool
}

func effectsOf(step sema.Step) *effects {
	e := &effects{}
	e.writes = e.changes.AddChanges(step)
	e.add(step)
	if merge, ok := step.(*sema.Merge); ok {
		e.plainMerge = len(merge.Match.Rels)+len(merge.OnCreate.Changes)+len(merge.OnMatch.Changes) == 0
	}
	return e
}

func (e *effects) add(steps ...sema.Step) {
	for _, step := range steps {
		switch s := step.(type) {
		case *sema.Match:
			e.addMatch(s)
		case *sema.Create:
			e.addCreate(s)
		case *sema.Merge:
			e.add(s.Match, s.Create, s.OnCreate, s.OnMatch)
		case *sema.Set:
			for _, change := range s.Changes {
				e.addReads(change.Target, change.Key, change.Value)
				e.changes.Whole = e.changes.Whole || change.Source.Kind == ast.AddLabels // a pattern may then find a new node
			}
		case *sema.Foreach:
			e.addReads(s.Expr)
			e.add(s.Body...)
		case *sema.Apply:
			e.add(s.Body...)
			e.unknownWrites = e.unknownWrites || s.BatchRows != nil // no other write may slip into its transactions
		default:
			exprs, onlyComputes := computedBy(step)
			e.addReads(exprs...)
			if !onlyComputes {
				e.reads.Search, e.unknownWrites = true, true
			}
		}
	}
}

func (e *effects) addReads(exprs ...*sema.Expr) {
	for _, expr := range exprs {
		e.reads.AddReads(expr)
	}
}

func (e *effects) addMatch(m *sema.Match) {
	e.matches = true
	labels := map[sema.Slot][]string{}
	for _, condition := range slices.Concat(m.Given, m.Where, m.Outer) {
		if node, label := labelTest(condition); node != sema.NoSlot {
			labels[node] = append(labels[node], label)
		} else {
			e.addReads(condition)
		}
	}
	for _, rel := range m.Rels {
		e.soughtRels = append(e.soughtRels, rel.Types)
		e.reads.Search = e.reads.Search || rel.Length != nil || rel.Shortest.Selects()
	}
	for _, node := range m.Nodes {
		isEnd := slices.ContainsFunc(m.Rels, func(rel *sema.Rel) bool { return rel.From == node || rel.To == node })
		if slices.Contains(m.New, node) && !isEnd {
			e.soughtNodes = append(e.soughtNodes, labels[node])
		}
	}
}

func (e *effects) addCreate(c *sema.Create) {
	for _, element := range c.Elements {
		if element.Rel != nil {
			e.madeRels = append(e.madeRels, element.Rel.Types...)
		} else {
			e.madeNodes = append(e.madeNodes, element.Labels)
		}
		if properties := element.Properties; properties != nil {
			e.addReads(properties)
			e.madeKeys.Keys = append(e.madeKeys.Keys, properties.Names...)
			e.madeKeys.Whole = e.madeKeys.Whole || properties.Kind != sema.Map && properties.Type&value.TypeMap != 0
		}
	}
}

// commutes reports whether two steps give the same if rows pass through both as if all pass through the earlier first.
// Only the numbers that new nodes and relationships get may differ.
func commutes(earlier, later *effects) bool {
	return !earlier.disturbs(later) && !later.disturbs(earlier)
}

// disturbs reports whether e's writes may change what other reads, or clash with what it writes.
func (e *effects) disturbs(other *effects) bool {
	switch {
	case !e.writes:
		return false
	case e.unknownWrites:
		return other.writes || other.matches || !other.reads.Empty()
	case other.reads.AffectedBy(e.changes), other.changes.AffectedBy(e.changes), other.matches && e.changes.Whole:
		return true
	case e.mergesAs(other): // whichever of them comes to a key first makes the same node
		return false
	}
	findsNode := func(sought []string) bool {
		return slices.ContainsFunc(e.madeNodes, func(made []string) bool { return hasAll(made, sought) })
	}
	findsRel := func(sought []string) bool {
		return slices.ContainsFunc(e.madeRels, func(made string) bool { return len(sought) == 0 || slices.Contains(sought, made) })
	}
	return slices.ContainsFunc(other.soughtNodes, findsNode) || slices.ContainsFunc(other.soughtRels, findsRel)
}

// mergesAs reports whether both steps merge a node on the same labels and keys, and do nothing else.
func (e *effects) mergesAs(other *effects) bool {
	same := func(a, b []string) bool { return hasAll(a, b) && hasAll(b, a) }
	return e.plainMerge && other.plainMerge && same(e.madeNodes[0], other.madeNodes[0]) && same(e.madeKeys.Keys, other.madeKeys.Keys)
}

func hasAll(names, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(name string) bool { return !slices.Contains(names, name) })
}

// mayFreeUniqueKey reports whether the earlier step may give up a unique value, for some later row, that the later
// step takes.
func mayFreeUniqueKey(earlier, later *effects, indexes []Index) bool {
	return slices.ContainsFunc(indexes, func(index Index) bool {
		keys := sema.Footprint{Keys: index.Keys}
		return index.Unique && keys.AffectedBy(earlier.changes) && keys.AffectedBy(later.madeKeys)
	})
}
