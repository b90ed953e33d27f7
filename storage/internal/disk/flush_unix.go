//go:build unix

package disk

// Badger's msync has handed its mappings' pages to the file already.

func flushMapping([]byte) error { return nil }

func flushMappedFile(string) error { return nil }
