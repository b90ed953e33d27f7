// Package hugepage allocates large slices on huge pages, where the system has them.
package hugepage

// Make makes a slice that will be read at random or written once from end to end. On huge pages, such a slice costs
// far fewer page faults and address translations.
func Make[T any](n int) []T { return allocate[T](n) }
