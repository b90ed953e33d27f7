//go:build !linux

package hugepage

func allocate[T any](n int) []T { return make([]T, n) }
