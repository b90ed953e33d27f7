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
	Min    = "min"
	Single = "single"
)

// Selection chooses a subgraph and says how to read its relationships. Its fields apply in order.
type Selection struct {
	// Labels and Types keep the nodes and relationships that have any of them. Nil keeps all.
	Labels, Types []string
	Window        Window
	// NodeFilter and RelationshipFilter are conditions on the properties of n and of r. "" keeps all.
	NodeFilter, RelationshipFilter string
	// Weight names the weight property; with "", every relationship weighs 1.
	Weight   string
	Directed bool
	// Signed allows negative weights. A pair's relationships are put together first, and the result has the sign.
	Signed bool
	// Aggregation is what parallel relationships weigh together. "" is [Sum].
	Aggregation string
	// MinWeight leaves out lighter pairs of nodes, whatever their sign.
	MinWeight float64
	// MaxDegree, if above 0, cuts off the hubs: the nodes that would have more neighbours.
	MaxDegree int
	// MemberLabels names the nodes that get a community; the others are linkers. Nil makes all members.
	MemberLabels []string

	// Lenient lets bad weights pass, for an algorithm whose labels do not depend on weights. It is not stored.
	Lenient bool
	// flat makes every pair that has passed MinWeight weigh 1.
	flat bool
}

// Unweighted returns the selection of the same pairs of nodes, without the weights of their relationships.
func (s Selection) Unweighted() Selection {
	if s.MinWeight > 0 {
		s.flat = true
	} else {
		s.Weight = ""
	}
	return s
}

// WithHubs returns the selection as it is before any hub is cut off.
func (s Selection) WithHubs() Selection {
	s.MaxDegree = 0
	return s
}

// SamePart reports whether two selections give a community to the same nodes, by the same types of relationship.
func (s Selection) SamePart(other Selection) bool {
	same := func(a, b []string) bool {
		return slices.Equal(slices.Compact(slices.Sorted(slices.Values(a))), slices.Compact(slices.Sorted(slices.Values(b))))
	}
	return same(s.Labels, other.Labels) && same(s.Types, other.Types) && same(s.MemberLabels, other.MemberLabels) && s.NodeFilter == other.NodeFilter
}

// SamePairs reports whether two selections also join the same pairs of nodes in any graph.
func (s Selection) SamePairs(other Selection) bool {
	sameWeights := s.Weight == other.Weight && s.Aggregation == other.Aggregation
	return s.SamePart(other) && s.RelationshipFilter == other.RelationshipFilter && s.Window.Equal(other.Window) &&
		s.MaxDegree == other.MaxDegree && s.Signed == other.Signed && s.MinWeight == other.MinWeight && (s.MinWeight == 0 || sameWeights)
}

// Settings returns the shared options that choose the selection. One that is not set is null.
func (s Selection) Settings() []value.Field {
	text := func(text string) value.Value { return nullUnless(text != "", value.String(text)) }
	names := func(names []string) value.Value {
		items := make([]value.Value, len(names))
		for i, name := range names {
			items[i] = value.String(name)
		}
		return nullUnless(names != nil, value.List(items))
	}
	return []value.Field{
		{Key: "nodeLabels", Value: names(s.Labels)},
		{Key: "relationshipTypes", Value: names(s.Types)},
		{Key: "window", Value: s.Window.Setting()},
		{Key: "nodeFilter", Value: text(s.NodeFilter)},
		{Key: "relationshipFilter", Value: text(s.RelationshipFilter)},
		{Key: "weight", Value: text(s.Weight)},
		{Key: "directed", Value: value.Bool(s.Directed)},
		{Key: "aggregation", Value: text(s.Aggregation)},
		{Key: "minWeight", Value: nullUnless(s.MinWeight > 0, value.Float(s.MinWeight))},
		{Key: "maxDegree", Value: nullUnless(s.MaxDegree > 0, value.Int(int64(s.MaxDegree)))},
		{Key: "memberLabels", Value: names(s.MemberLabels)},
	}
}

func nullUnless(set bool, v value.Value) value.Value {
	if !set {
		return value.Null
	}
	return v
}

// String describes the part that is kept, for a message.
func (s Selection) String() string {
	part := "all nodes"
	if s.Labels != nil {
		part = "the nodes labelled " + strings.Join(s.Labels, " or ")
	}
	if s.NodeFilter != "" {
		part += " where " + s.NodeFilter
	}
	if s.Types != nil {
		part += " with their " + strings.Join(s.Types, " or ") + " relationships"
	}
	if s.MemberLabels != nil {
		part += " (with the members labelled " + strings.Join(s.MemberLabels, " or ") + ")"
	}
	return part
}
