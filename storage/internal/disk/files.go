package disk

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"

	"github.com/cgdb/cgdb/internal/wholefile"
)

// Every sync that durability rests on goes through these, so that a test can cut the power at each.
// File.Sync is F_FULLFSYNC on macOS and FlushFileBuffers on Windows.
var (
	syncFile = (*os.File).Sync
	syncLog  = syncContents
	syncDir  = wholefile.SyncDir
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func exists(dir, name string) bool {
	_, err := os.Stat(filepath.Join(dir, name))
	return err == nil
}

// fileNames lists dir in order.
func fileNames(dir string) (names []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names, err
}

func checksumLine(text string) string {
	return fmt.Sprintf("%08x\n", crc32.Checksum([]byte(text), castagnoli))
}

// writeChecked writes text and a line with its checksum, and syncs the file.
func writeChecked(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text + checksumLine(text))
	return errors.Join(err, syncFile(file), file.Close())
}

// replaceChecked is writeChecked for a file that must always be whole.
func replaceChecked(path, text string) error {
	next := path + ".next"
	if err := writeChecked(next, text); err != nil {
		_ = os.Remove(next)
		return err
	}
	return renameDurably(next, path)
}

func readChecked(path string) (string, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	end := max(len(data)-len(checksumLine("")), 0)
	if text := string(data[:end]); checksumLine(text) == string(data[end:]) {
		return text, nil
	}
	return "", Damaged("%s fails its checksum", path)
}

func syncPath(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0) // Windows syncs only a file that is open for writing
	if err != nil {
		return err
	}
	return errors.Join(syncFile(file), file.Close())
}

func renameDurably(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	return syncDir(filepath.Dir(to))
}

// copyStart copies the first size bytes of a file to a new one.
func copyStart(from, to string, size int64) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.CopyN(target, source, size)
	return errors.Join(err, target.Close())
}
