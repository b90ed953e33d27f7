// Package graphio turns graph files into records and records into files. It knows nothing of storage.
//
// [Read] gathers any number of files into one [records.Graph]. Each reader only adds rows to a set of nodes or edges.
// Package input opens and decodes the files, package literal reads the values spelt in them, and package table reads
// whatever has rows and columns. The other formats are here, a file each. They are read whole, as nested items
// (items.go) or as lines of words (words.go, plain_edges.go). What follows for every format is in attributes.go
// and times.go.
//
// A statement's LOAD takes a table's rows a batch at a time instead (load.go), from where it may (load_path.go).
//
// [Destination.Write] takes an [Output], which reads its values through functions. It chooses the ids and names that
// will read back (export.go), and formats blocks of rows in parallel (sections.go).
package graphio
