package subgraph

import (
	"slices"
	"strings"
)

// Selection chooses a subgraph and says how to read its relationships.
type Selection struct {
	// Labels and Types keep the nodes and relationships that have any of them. Nil keeps all.
	Labels, Types []string
	// Weight names the weight property; with "", every relationship weighs 1.
	Weight   string
	Directed bool
	// Lenient lets bad weights pass, for an algorithm whose labels do not depend on weights. It is not stored.
	Lenient bool
}

// SamePart reports whether two selections keep the same nodes and relationships of any graph.
func (s Selection) SamePart(other Selection) bool {
	set := func(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }
	return slices.Equal(set(s.Labels), set(other.Labels)) && slices.Equal(set(s.Types), set(other.Types))
}

// String describes the part that is kept, for a message.
func (s Selection) String() string {
	part := "all nodes"
	if s.Labels != nil {
		part = "the nodes labelled " + strings.Join(s.Labels, " or ")
	}
	if s.Types != nil {
		part += " with their " + strings.Join(s.Types, " or ") + " relationships"
	}
	return part
}
