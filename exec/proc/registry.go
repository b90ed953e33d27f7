package proc

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/cgdb/cgdb/internal/diag"
)

// Registry holds one database's procedures. Names ignore letter case. The zero Registry is empty and ready to use.
type Registry struct {
	mu     sync.RWMutex
	byName map[string]*Procedure
}

// Add registers procedures, all or none. A name cannot be taken twice, so a compiled plan never goes stale.
func (r *Registry) Add(procedures ...*Procedure) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	grown := make(map[string]*Procedure, len(r.byName)+len(procedures))
	maps.Copy(grown, r.byName)
	for _, p := range procedures {
		key := strings.ToLower(p.Name)
		if grown[key] != nil {
			return diag.New(diag.Procedure, "", "there is already a procedure named %s", p.Name)
		}
		grown[key] = p
	}
	r.byName = grown
	return nil
}

// Find returns the named procedure, or an error that suggests the nearest name.
func (r *Registry) Find(name string) (*Procedure, *diag.Error) {
	r.mu.RLock()
	found := r.byName[strings.ToLower(name)]
	r.mu.RUnlock()
	if found != nil {
		return found, nil
	}
	var names []string
	for _, p := range r.All() {
		names = append(names, p.Name)
	}
	return nil, diag.New(diag.Procedure, "ProcedureNotFound", "there is no procedure named %s", name).Suggest(name, names)
}

// All returns the procedures in name order.
func (r *Registry) All() []*Procedure {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return slices.SortedFunc(maps.Values(r.byName), func(a, b *Procedure) int { return strings.Compare(a.Name, b.Name) })
}
