// Package tck holds no code, only the test that runs openCypher's compatibility scenarios through the public API,
// and in testdata our own scenarios in the same form.
//
//	CGDB_TCK=DIR go test -v -run '^TestTCK$' ./...           # all of DIR/features
//	CGDB_TCK=DIR go test -run '^TestTCK$/^Match1$' ./internal/tck  # one feature
package tck
