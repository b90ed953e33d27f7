package graphio

import "github.com/cgdb/cgdb/internal/value"

// Output is a graph to write. Its nodes and edges are rows, numbered from 0.
type Output struct {
	IDs              []value.Value // each node's id property, or null
	IDProperty       string
	Sources, Targets []uint32 // in order of source, then target
	// Labels gives a node's labels as a list, and Types an edge's type. Each is nil if all have the default.
	Labels, Types  func(row int) value.Value
	NodeProperties []Property
	EdgeProperties []Property
	Undirected     bool
}

// Property gives each row's value, or null. At is called from several goroutines.
type Property struct {
	Name string
	At   func(row int) value.Value
}
