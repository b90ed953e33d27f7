package exec

import (
	"slices"

	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/storage"
)

// stats answers the planner's questions, and keeps the answers so that a plan can tell when it is out of date.
type stats struct {
	tx      *storage.Tx
	schema  uint64
	answers []answer
}

type topic uint8

const (
	nodeCount topic = iota
	relCount
	nodesLacking      // the nodes that lack a label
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

func newStats(tx *storage.Tx) *stats { return &stats{tx: tx, schema: tx.SchemaVersion()} }

func (q question) ask(tx *storage.Tx) int {
	switch q.topic {
	case nodeCount:
		return countNodes(tx, q.name)
	case nodesLacking:
		return tx.NodeCount() - countNodes(tx, q.name)
	case nodesNotInAnIndex:
		return countNodes(tx, q.name) - tx.IndexSize(q.index)
	default:
		relType, known := tx.Type(q.name)
		if q.name != "" {
			return ifKnown(known, tx.TypeCount(relType))
		}
		return tx.RelCount()
	}
}

func countNodes(tx *storage.Tx, name string) int {
	if name == "" {
		return tx.NodeCount()
	}
	label, known := tx.Label(name)
	return ifKnown(known, tx.LabelCount(label))
}

func ifKnown(known bool, count int) int {
	if known {
		return count
	}
	return 0
}

func (s *stats) ask(q question) int {
	i := slices.IndexFunc(s.answers, func(a answer) bool { return a.question == q })
	if i < 0 {
		i, s.answers = len(s.answers), append(s.answers, answer{q, q.ask(s.tx)})
	}
	return s.answers[i].count
}

// holdFor reports whether tx has the same indexes, lacks what was lacking, and has counts of about the same size.
func (s *stats) holdFor(tx *storage.Tx) bool {
	const slack = 20
	return tx.SchemaVersion() == s.schema && !slices.ContainsFunc(s.answers, func(a answer) bool {
		now := a.ask(tx)
		if a.topic >= nodesLacking {
			return (now == 0) != (a.count == 0)
		}
		return now > 2*a.count+slack || a.count > 2*now+slack
	})
}

func (s *stats) Nodes(label string) int  { return s.ask(question{topic: nodeCount, name: label}) }
func (s *stats) Rels(relType string) int { return s.ask(question{topic: relCount, name: relType}) }

func (s *stats) Everywhere(label string) bool {
	return s.ask(question{topic: nodesLacking, name: label}) == 0
}

func (s *stats) Complete(index plan.Index) bool {
	return s.ask(question{nodesNotInAnIndex, index.Label, index.Name}) == 0
}

func (s *stats) Indexes() []plan.Index { return describeIndexes(s.tx) }

func describeIndexes(tx *storage.Tx) (indexes []plan.Index) {
	for _, index := range tx.Indexes() {
		described := plan.Index{Name: index.Name, Key: tx.KeyNames()[index.Key], Unique: index.Unique, Elements: index.Elements}
		if index.Label != storage.AnyLabel {
			described.Label = tx.LabelNames()[index.Label]
		}
		indexes = append(indexes, described)
	}
	return indexes
}
