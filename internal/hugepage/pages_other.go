//go:build !linux

package hugepage

const supported = false

func advise([]byte) {}

func collapse([]byte) {}
