// Package examples holds the bundled example graph.
package examples

import _ "embed" // for Graph

// Graph is lesmis.csv: 77 characters of Victor Hugo's Les Misérables and 254 ties, each weighted by the number of
// chapters that the two share. Donald Knuth collected it for The Stanford GraphBase (1993); this copy is written out
// from the one in NetworkX.
//
//go:embed lesmis.csv
var Graph string
