//go:build !linux

package disk

func advisePages([]byte, bool) {}
