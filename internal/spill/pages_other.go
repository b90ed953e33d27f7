//go:build !linux

package spill

// DropPages leaves it to the system to take back the pages of a file's mapping.
func DropPages([]byte) {}

func residentFileBytes() int64 { return 0 }

var allocateBlocks = fillWithZeros
