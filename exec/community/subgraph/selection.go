package subgraph

import (
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/value"
)

// The aggregations.
const (
	Sum    = "sum"
	Max    = "max"
	Single = "single"
)

// Window keeps the relationships whose Property is from From up to To. A null bound is absent.
// The zero Window keeps all.
type Window struct {
	Property string
	From, To value.Value
}

// Selection chooses a subgraph and says how to read its relationships.
type Selection struct {
	// Labels and Types keep the nodes and relationships that have any of them. Nil keeps all.
	Labels, Types []string
	// NodeFilter and RelationshipFilter are conditions on the properties of n and of r. "" keeps all.
	NodeFilter, RelationshipFilter string
	Window                         Window
	// Weight names the weight property; with "", every relationship weighs 1.
	Weight   string
	Directed bool
	// Aggregation is what parallel relationships weigh together. "" is [Sum].
	Aggregation string
	// MinWeight leaves out lighter pairs of nodes.
	MinWeight float64
	// MaxDegree, if above 0, cuts off the hubs: the nodes that would have more neighbours.
	MaxDegree int
	// MemberLabels names the nodes that get a community; the others are linkers. Nil makes all members.
	MemberLabels []string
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
