// Package stats gives the planner the counts and indexes of a graph, and tells when a plan has outlived them.
package stats

import (
	"slices"

	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/storage"
)

// Stats answers the planner's questions, and keeps the answers so that a plan can tell when it is out of date.
type Stats struct {
	tx      *storage.Tx
	schema  uint64
	answers []answer
}

type topic uint8

const (
	nodeCount topic = iota
	relCount
	nodesLacking      // the nodes that lack a label
	relsOfOtherTypes  // the relationships that are not of a type
	nodesNotInAnIndex // the nodes of a label that its index lacks
)

type question struct {
	topic       topic
	name, index string
}

type answer struct {
	question
	count int
}

// New answers from tx, until [Stats.Detach].
func New(tx *storage.Tx) *Stats { return &Stats{tx: tx, schema: tx.SchemaVersion()} }

// Detach lets go of the transaction once the plan is made.
func (s *Stats) Detach() { s.tx = nil }

func (q question) ask(tx *storage.Tx) int {
	switch q.topic {
	case nodeCount:
		return countNodes(tx, q.name)
	case nodesLacking:
		return tx.NodeCount() - countNodes(tx, q.name)
	case nodesNotInAnIndex:
		return countNodes(tx, q.name) - tx.IndexSize(q.index)
	case relsOfOtherTypes:
		return tx.RelCount() - countRels(tx, q.name)
	default:
		return countRels(tx, q.name)
	}
}

func countRels(tx *storage.Tx, name string) int {
	if name == "" {
		return tx.RelCount()
	}
	if relType, known := tx.Type(name); known {
		return tx.TypeCount(relType)
	}
	return 0
}

func countNodes(tx *storage.Tx, name string) int {
	if name == "" {
		return tx.NodeCount()
	}
	if label, known := tx.Label(name); known {
		return tx.LabelCount(label)
	}
	return 0
}

func (s *Stats) ask(q question) int {
	i := slices.IndexFunc(s.answers, func(a answer) bool { return a.question == q })
	if i < 0 {
		i = len(s.answers)
		s.answers = append(s.answers, answer{q, q.ask(s.tx)})
	}
	return s.answers[i].count
}

// HoldFor reports whether tx has the same indexes, lacks what was lacking, and has counts of about the same size.
func (s *Stats) HoldFor(tx *storage.Tx) bool {
	const slack = 20
	return tx.SchemaVersion() == s.schema && !slices.ContainsFunc(s.answers, func(a answer) bool {
		now := a.ask(tx)
		if a.topic != nodeCount && a.topic != relCount {
			return (now == 0) != (a.count == 0)
		}
		return now > 2*a.count+slack || a.count > 2*now+slack
	})
}

func (s *Stats) Nodes(label string) int  { return s.ask(question{topic: nodeCount, name: label}) }
func (s *Stats) Rels(relType string) int { return s.ask(question{topic: relCount, name: relType}) }

func (s *Stats) Everywhere(label string) bool {
	return s.ask(question{topic: nodesLacking, name: label}) == 0
}

func (s *Stats) OnlyType(relType string) bool {
	return s.ask(question{topic: relsOfOtherTypes, name: relType}) == 0
}

func (s *Stats) Complete(index plan.Index) bool {
	return s.ask(question{nodesNotInAnIndex, index.Label, index.Name}) == 0
}

func (s *Stats) Indexes() []plan.Index { return DescribeIndexes(s.tx) }

// DescribeIndexes lists the indexes by the names of their labels, types and keys.
func DescribeIndexes(tx *storage.Tx) (indexes []plan.Index) {
	for _, index := range tx.Indexes() {
		described := plan.Index{Name: index.Name, OfRels: index.OfRels, Unique: index.Unique, Elements: index.Elements}
		for _, key := range index.Keys {
			described.Keys = append(described.Keys, tx.KeyNames()[key])
		}
		if index.OfRels {
			described.Label = tx.TypeNames()[index.Type]
		} else if index.Label != storage.AnyLabel {
			described.Label = tx.LabelNames()[index.Label]
		}
		indexes = append(indexes, described)
	}
	return indexes
}
