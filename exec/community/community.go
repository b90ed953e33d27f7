// Package community is the bridge between the stored graph and the algorithms. This file joins its parts to a database.
//
// What users call:
//   - catalogue declares the built-in algorithms, each with its options.
//   - clustering has the procedures on stored clusterings: recluster, list, live, drop, hierarchy and history.
//   - measure scores and compares communities, and measures the graph around them.
//   - centrality scores the nodes.
//   - structure lists cliques and other sets of nodes, and makes new edges from the stored ones.
//   - generator adds graphs with planted communities.
//
// What those are built on, each using only the ones below it:
//   - runner turns an algorithm into its stream, stats and write forms, and updates what it wrote.
//   - graphproc declares any other procedure that reads a subgraph, and has the checks that all of them make.
//   - option declares and checks options, and column declares columns and fills them.
//   - stored keeps clusterings in the database, with their pending changes and history.
//   - subgraph reads a chosen part of the stored graph.
//
// Package reference writes the manual's page on procedures, and proctest tests them all by calling them.
//
// It is not stable API, and may change in any release.
package community

import (
	"context"
	"slices"
	"sync"

	"github.com/cgdb/cgdb/exec/community/catalogue"
	"github.com/cgdb/cgdb/exec/community/centrality"
	"github.com/cgdb/cgdb/exec/community/clustering"
	"github.com/cgdb/cgdb/exec/community/generator"
	"github.com/cgdb/cgdb/exec/community/measure"
	"github.com/cgdb/cgdb/exec/community/runner"
	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/exec/community/structure"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/storage"
)

// Manager holds one database's algorithms.
type Manager struct {
	registry *proc.Registry
	mu       sync.RWMutex
	byName   map[string]*runner.Algorithm
}

// New adds the community procedures to a registry.
func New(registry *proc.Registry) (*Manager, error) {
	m := &Manager{registry: registry, byName: map[string]*runner.Algorithm{}}
	procedures := slices.Concat(
		clustering.Procedures(m.algorithm),
		measure.Procedures(m.algorithm),
		centrality.Procedures(),
		structure.Procedures(),
		generator.Procedures(),
	)
	for _, a := range catalogue.All() {
		m.byName[a.Name] = &a
		procedures = append(procedures, a.Procedures()...)
	}
	return m, registry.Add(procedures...)
}

// Register adds a program's own algorithm, in all three forms.
func (m *Manager) Register(declared runner.Algorithm) error {
	a, err := runner.Custom(declared)
	if err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := m.registry.Add(a.Procedures()...); err != nil {
		return err
	}
	m.byName[a.Name] = a
	return nil
}

func (m *Manager) algorithm(name string) *runner.Algorithm {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.byName[name]
}

// Begin must be called at the start of every write transaction.
func (m *Manager) Begin(tx *storage.Tx) { stored.TrackChanges(tx) }

// BeforeCommit must be called last in every write transaction. It updates the live clusterings and logs the changes
// for the others. After an error the transaction must be rolled back.
func (m *Manager) BeforeCommit(ctx context.Context, tx *storage.Tx) error {
	return stored.BeforeCommit(ctx, tx, func(c *stored.Clustering) error {
		return clustering.UpdateLive(ctx, tx, c, m.algorithm)
	})
}

// NewNotices returns the notices of one statement, export or picture. Reading a clustering that has pending changes,
// from this transaction or an earlier one, raises one.
func NewNotices(tx *storage.Tx) *proc.Notices { return stored.NewNotices(tx) }

// Properties returns the names of the stored clusterings, in order.
func Properties(tx *storage.Tx) []string { return stored.Properties(tx) }

// Check verifies that each stored clustering agrees with the graph, in a read transaction.
func Check(ctx context.Context, tx *storage.Tx) error { return stored.Check(ctx, tx) }
