// Package promises tests the two promises of a release against that release itself, which it takes from git: what the
// release stored opens whole and goes on updating, and its examples still run. It has no code of its own.
//
// The tests skip unless CGDB_RELEASE names the release's commit.
package promises
