// Package table reads files that have rows and columns: delimited text, workbooks, Parquet and Arrow.
//
// One rule says what a table's columns mean (shape.go). Flags and known names (names.go) come first; otherwise the first
// rows (profile.go) must bear a reading out, and all the rows must not contradict it (verify.go); otherwise the import
// stops and asks (ask.go). A matrix is told by its form (matrix.go).
//
// Delimited text is the large input, so it is cut into pieces (pieces.go) that are parsed in parallel (delimited.go,
// rows.go), once its delimiter (layout.go) and header (header.go, headings.go) are known. A column gets its type when
// all its cells have been seen (types.go, times.go, columns.go). Those of Parquet and Arrow come typed (typed.go). Ids are
// cleaned in one place for all (ids.go).
//
// A [Stream] (stream*.go) uses the same parsing and typing to hand rows to a statement's LOAD.
package table
