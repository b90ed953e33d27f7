//go:build !linux

package engine

func adviseHugePages[T any]([]T) {}
