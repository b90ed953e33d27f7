//go:build !linux

package disk

func adviseSmallPages([]byte) {}
