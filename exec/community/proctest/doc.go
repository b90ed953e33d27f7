// Package proctest tests the community procedures by calling them on a database, without the query language
// (harness_test.go). Each other file is named after the package that it tests. The tests in
// catalogue_conformance_test.go and clustering_update_test.go run on every entry of the catalogue.
package proctest
