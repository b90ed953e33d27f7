// Package bit turns a condition into a number, so that a loop can count without a branch.
package bit

// Of is 1 if the condition holds and 0 if not. It is inlined, and compiles to no branch.
func Of(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
