// Package community is the bridge between the stored graph and the algorithms.
//
// An [Algorithm] in the catalogue (catalogue*.go), or a program's own (custom.go), becomes three procedures (forms.go)
// and a part of the manual (reference.go). A call's config is checked (config.go) against the declared options
// (options.go) and the graph (weights.go). A run loads a subgraph (package subgraph), gives it to the algorithm (input.go, run.go) and sums up the
// result (summary.go). The write form also keeps it as a clustering (package stored), which recluster and live commits
// bring up to date (clusterings.go).
//
// Each other file declares a family of further procedures, most of them as an inquiry (inquiry.go).
package community

import (
	"context"
	"sync"

	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/storage"
)

// Manager holds one database's algorithms.
type Manager struct {
	registry *proc.Registry
	mu       sync.RWMutex
	byName   map[string]*Algorithm
}

// New adds the community procedures to a registry.
func New(registry *proc.Registry) (*Manager, error) {
	m := &Manager{registry: registry, byName: map[string]*Algorithm{}}
	procedures := m.procedures()
	for _, a := range Catalogue() {
		m.byName[a.Name], procedures = &a, append(procedures, a.forms()...)
	}
	return m, registry.Add(procedures...)
}

// Register adds a program's own algorithm, in all three forms.
func (m *Manager) Register(a Algorithm) error {
	if err := a.check(); err != nil {
		return err
	}
	a.Run = checked(a)
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := m.registry.Add(a.forms()...); err != nil {
		return err
	}
	m.byName[a.Name] = &a
	return nil
}

func (m *Manager) algorithm(name string) *Algorithm {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.byName[name]
}

// Begin must be called at the start of every write transaction.
func (m *Manager) Begin(tx *storage.Tx) { stored.Watch(tx) }

// BeforeCommit must be called last in every write transaction. It updates the live clusterings and logs the changes
// for the others. After an error the transaction must be rolled back.
func (m *Manager) BeforeCommit(ctx context.Context, tx *storage.Tx) error {
	return stored.Settle(ctx, tx, func(c *stored.Clustering) error {
		_, _, err := m.update(ctx, &proc.Call{Tx: tx}, c)
		return inLive(c, err)
	})
}

// NewNotices returns the notices of one statement, export or picture. Reading a clustering that earlier transactions
// have left with pending changes raises one.
func NewNotices(tx *storage.Tx) *proc.Notices { return stored.NewNotices(tx) }

// Properties returns the names of the stored clusterings, in order.
func Properties(tx *storage.Tx) []string { return stored.Properties(tx) }

// Check verifies that each stored clustering agrees with the graph, in a read transaction.
func Check(ctx context.Context, tx *storage.Tx) error { return stored.Check(ctx, tx) }
