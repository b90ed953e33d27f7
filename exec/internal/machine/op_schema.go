package machine

import (
	"slices"
	"strings"

	"github.com/cgdb/cgdb/exec/internal/stats"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/query/ast"
	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/storage"
)

func (m *machine) changeSchema(command ast.Body) {
	switch c := command.(type) {
	case *ast.CreateIndex:
		m.createIndex(c)
	case *ast.DropIndex:
		m.dropIndex(c)
	}
}

func (m *machine) createIndex(c *ast.CreateIndex) {
	existing := stats.DescribeIndexes(m.tx)
	for _, other := range existing {
		alike := other.OfRels == c.OfRels && other.Label == c.Label && slices.Equal(other.Keys, c.Keys) && other.Unique == c.Unique && !other.Elements
		if alike && other.OfRels && other.Name != c.Name && strings.HasPrefix(other.Name, storage.ClusteringIndexPrefix) {
			m.mustAt(c, m.tx.DropIndex(other.Name)) // the new one serves the window too, and outlasts it
		} else if other.Name == c.Name || alike {
			if c.IfNotExists {
				return
			}
			m.fail(c, diag.New(diag.Semantic, "IndexAlreadyExists", "there is already the %s %s", indexNoun(other.Unique), other.Name).
				WithHint("add IF NOT EXISTS to allow that"))
		}
	}
	index := storage.Index{Name: c.Name, OfRels: c.OfRels, Keys: mapEach(c.Keys, m.makeKey), Unique: c.Unique}
	if c.Name == "" {
		index.Name = strings.TrimPrefix(c.Label+"_"+strings.Join(c.Keys, "_")+"_"+indexNoun(c.Unique), "_")
		for slices.ContainsFunc(existing, func(other plan.Index) bool { return other.Name == index.Name }) {
			index.Name += "_"
		}
	}
	switch {
	case c.OfRels:
		index.Type = m.makeType(c.Label)
	case c.Label == "":
		index.Label = storage.AnyLabel
	default:
		index.Label = m.makeLabel(c.Label)
	}
	m.mustAt(c, m.tx.CreateIndex(m.ctx, index))
	m.counts.IndexesAdded++
}

func indexNoun(unique bool) string {
	if unique {
		return "constraint"
	}
	return "index"
}

func (m *machine) dropIndex(c *ast.DropIndex) {
	existing := stats.DescribeIndexes(m.tx)
	names := mapEach(existing, func(index plan.Index) string { return index.Name })
	switch i := slices.Index(names, c.Name); {
	case i < 0 && c.IfExists:
		return
	case i < 0:
		m.fail(c, diag.New(diag.Semantic, "IndexNotFound", "there is no %s named %s", indexNoun(c.Constraint), c.Name).
			WithHint("SHOW INDEXES lists them").Suggest(c.Name, names))
	case existing[i].Unique != c.Constraint:
		m.fail(c, diag.New(diag.Semantic, "IndexNotFound", "%s is not the kind of thing that this drops", c.Name).
			WithHint("use DROP %s", strings.ToUpper(indexNoun(existing[i].Unique))))
	}
	m.mustAt(c, m.tx.DropIndex(c.Name))
	m.counts.IndexesRemoved++
}
