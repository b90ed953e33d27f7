package disk

import (
	"errors"
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

// flushMapping hands a mapping's changed pages to its file. Syncing the file alone may miss them.
func flushMapping(mapping []byte) error {
	return windows.FlushViewOfFile(uintptr(unsafe.Pointer(unsafe.SliceData(mapping))), uintptr(len(mapping)))
}

// flushMappedFile does the same for a file whose mapping is out of reach, by writing the file over itself.
func flushMappedFile(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}
