package cgdb

// ViewOptions narrows what an export or a picture sees, as the options of the same names do for an algorithm. Where it
// sees the graph through a stored clustering's view, each that is set takes the place of the clustering's own.
type ViewOptions = struct {
	// NodeLabels and RelationshipTypes keep the nodes with any of these labels, and the relationships of these types.
	NodeLabels, RelationshipTypes []string
	// Window names a property, and keeps the relationships on which it is at least From and less than To. A bound is a
	// number, a date or a time in ISO 8601, or is empty. Without Window, the bounds are those of the clustering's property.
	Window, From, To string
	// NodeFilter and RelationshipFilter are conditions on the properties of n and of r, such as "r.amount > 100".
	NodeFilter, RelationshipFilter string
	// Weight names the property that weighs a relationship. Aggregation is what parallel relationships weigh together:
	// sum, max, min or single. An export with an Aggregation has one edge for them.
	Weight, Aggregation string
	// MinWeight leaves out the pairs of nodes that weigh less in all.
	MinWeight float64
	// MaxDegree leaves out the relationships of a node that has more neighbours.
	MaxDegree int
	// MemberLabels names the nodes that count in the sizes of communities.
	MemberLabels []string
}
