package disk

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// The seal lists the size and checksum of each file of a cleanly closed generation. Badger must not see damaged
// files: it would drop tables that a cut manifest no longer names, and it panics on some broken tables.
// Value logs are too large to read at each open, so the seal has only their sizes and headers, and each record in
// them is checked when it is read.
const (
	sealFile       = "SEAL"
	valueLogSuffix = ".vlog"
	valueLogHeader = 20
)

func (g *generation) sealed() bool { return exists(g.dir, sealFile) }

func (g *generation) seal() error {
	if err := g.tidy(); err != nil {
		return err
	}
	entries, err := os.ReadDir(g.dir)
	if err != nil {
		return err
	}
	var lines strings.Builder
	for _, entry := range entries {
		if name := entry.Name(); isBadgerFile(name) {
			path := filepath.Join(g.dir, name)
			line, _, err := describe(path)
			if err = errors.Join(err, os.Chmod(path, 0o600)); err != nil {
				return err
			}
			lines.WriteString(line)
		}
	}
	path := filepath.Join(g.dir, sealFile)
	if err := writeChecked(path+draftSuffix, lines.String()); err != nil {
		return err
	}
	return renameDurably(path+draftSuffix, path)
}

func isBadgerFile(name string) bool {
	return name == "MANIFEST" || name == "KEYREGISTRY" || filepath.Ext(name) == ".sst" || filepath.Ext(name) == valueLogSuffix
}

// tidy drops Badger's megabyte of statistics for a collector that we never run, and ends the value logs with an empty
// one. Badger rereads the newest log when it opens for writing, and silently cuts it at the first damaged byte.
func (g *generation) tidy() error {
	if err := os.RemoveAll(filepath.Join(g.dir, "DISCARD")); err != nil {
		return err
	}
	entries, err := os.ReadDir(g.dir)
	if err != nil {
		return err
	}
	newest := 0
	for _, entry := range entries {
		if digits, isLog := strings.CutSuffix(entry.Name(), valueLogSuffix); isLog {
			if number, err := strconv.Atoi(digits); err == nil {
				newest = max(newest, number)
			}
		}
	}
	logPath := func(number int) string { return filepath.Join(g.dir, fmt.Sprintf("%06d%s", number, valueLogSuffix)) }
	if info, err := os.Stat(logPath(newest)); err != nil || info.Size() == valueLogHeader {
		return err
	}
	return writeSynced(logPath(newest+1), make([]byte, valueLogHeader))
}

// verifySeal checks the files against the seal, and measures them.
func (g *generation) verifySeal() error {
	text, err := readChecked(filepath.Join(g.dir, sealFile))
	if err != nil {
		return err
	}
	for sealed := range strings.Lines(text) {
		name, _, _ := strings.Cut(sealed, " ")
		path := filepath.Join(g.dir, name)
		found, size, err := describe(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return Damaged("%s is missing", path)
		case err != nil:
			return err
		case found != sealed:
			return Damaged("%s has changed since the database was closed", path)
		}
		g.files++
		g.bytes += size
		if filepath.Ext(name) == ".sst" {
			g.treeFiles++
			g.treeBytes += size
		}
	}
	return nil
}

// describe returns a file's line in the seal, and its size.
func describe(path string) (string, int64, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", 0, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return "", 0, err
	}
	covered := info.Size()
	if filepath.Ext(path) == valueLogSuffix {
		covered = valueLogHeader
	}
	sum := crc32.New(castagnoli)
	_, err = io.Copy(sum, io.LimitReader(file, covered))
	return fmt.Sprintf("%s %d %08x\n", info.Name(), info.Size(), sum.Sum32()), info.Size(), err
}
