//go:build unix && !linux

package spill

var createTemporary = createUnlinked
