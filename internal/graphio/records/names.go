package records

// The names that an import uses unless it is told others.
const (
	DefaultLabel      = "Node"
	DefaultType       = "EDGE"
	DefaultIDProperty = "id"
	WeightProperty    = "weight"
)

// The names by which a file in any format carries what that format has no place for.
const (
	// LabelsAttribute is a node's labels, and TypeAttribute a relationship's type.
	LabelsAttribute = "_labels"
	TypeAttribute   = "_type"
	// LocalIDPrefix starts the id of a node that has no usable id of its own. It holds only within one export.
	LocalIDPrefix = "cgdb:"
	// PropertyPrefix marks a plain property whose name would otherwise mean something to a reader.
	PropertyPrefix = "property:"
	// ExtraLabelsAttribute is labels that a node gets beside that of its id.
	ExtraLabelsAttribute = ":LABEL"
)
