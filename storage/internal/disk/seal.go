package disk

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	sealFile            = "SEAL"
	openSealLayout      = "open %d\n"
	wholeSealLayout     = "whole %d %t\n"
	reclaimedSealLayout = "reclaimed %d\n"
	sealLineLayout      = "%s %d %08x\n"
)

// A seal lists the files that make up a generation, all of them synced. Badger must not see damaged files: it would
// drop the tables that a cut manifest no longer names, cut a log at a flipped bit, and panic on some broken tables.
// Whatever else Badger has made since the seal was written can be made again, and is thrown away after a crash.
type seal struct {
	// open is set while a process writes. The files may then have grown, and later commits are in the write-ahead log.
	open    bool
	version uint64 // of the last commit in the tables, if open
	// whole, if open, is a version that was on disk before the seal. It keeps a damaged log from passing for one that
	// ends between the parts of a commit.
	whole uint64
	// halted means that the versions after whole are parts of an unfinished commit.
	halted bool
	// reclaimed, if open, is a version up to which a commit may point into value logs that have been emptied since.
	// All other logs that those commits point into are listed.
	reclaimed uint64
	files     []sealedFile
}

// sealedFile has the checksum of a file's first size bytes. Logs are too large to read at each open, so for them it
// covers only the header, and each record is checked when it is read.
type sealedFile struct {
	name string
	size int64
	sum  uint32
}

func readSeal(dir string) (seal, error) {
	path := filepath.Join(dir, sealFile)
	text, err := readChecked(path)
	if err != nil {
		return seal{}, missingIsDamage(err)
	}
	var s seal
	for line := range strings.Lines(text) {
		if _, err := fmt.Sscanf(line, openSealLayout, &s.version); err == nil {
			s.open = true
			continue
		}
		if _, err := fmt.Sscanf(line, wholeSealLayout, &s.whole, &s.halted); err == nil {
			continue
		}
		if _, err := fmt.Sscanf(line, reclaimedSealLayout, &s.reclaimed); err == nil {
			continue
		}
		var file sealedFile
		if _, err := fmt.Sscanf(line, sealLineLayout, &file.name, &file.size, &file.sum); err != nil || !filepath.IsLocal(file.name) {
			return seal{}, Damaged("%s cannot be read", path)
		}
		s.files = append(s.files, file)
	}
	return s, nil
}

// write replaces the seal in dir. The files' names reach the disk before it does.
func (s seal) write(dir string) error {
	var text strings.Builder
	if s.open {
		fmt.Fprintf(&text, openSealLayout, s.version)
	}
	if s.whole > 0 || s.halted {
		fmt.Fprintf(&text, wholeSealLayout, s.whole, s.halted)
	}
	if s.reclaimed > 0 {
		fmt.Fprintf(&text, reclaimedSealLayout, s.reclaimed)
	}
	for _, file := range s.files {
		fmt.Fprintf(&text, sealLineLayout, file.name, file.size, file.sum)
	}
	if err := syncDir(dir); err != nil {
		return err
	}
	return replaceChecked(filepath.Join(dir, sealFile), text.String())
}

func (s seal) names() (names []string) {
	for _, file := range s.files {
		names = append(names, file.name)
	}
	return names
}

// verify checks the files in dir against the seal, and changes nothing.
func (s seal) verify(dir string) error {
	for _, file := range s.files {
		if err := file.verify(dir, s.open); err != nil {
			return err
		}
	}
	return nil
}

func (f sealedFile) verify(dir string, mayHaveGrown bool) error {
	path := keptPath(dir, f.name)
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) && f.isEmptyValueLog() {
		return nil // format 1 lists these, and Badger deletes them
	}
	if err != nil {
		return missingIsDamage(err)
	}
	if info.Size() < f.size || (info.Size() > f.size && !mayHaveGrown) {
		return Damaged("%s has %d bytes, and had %d", path, info.Size(), f.size)
	}
	found, err := describe(path, f.name, f.size)
	if err == nil && found != f {
		return Damaged("%s fails its checksum", path)
	}
	return err
}

func (f sealedFile) isEmptyValueLog() bool { return isValueLog(f.name) && f.size <= logHeaderBytes }

// describe returns the seal's entry for the first size bytes at path.
func describe(path, name string, size int64) (sealedFile, error) {
	file, err := os.Open(path)
	if err != nil {
		return sealedFile{}, missingIsDamage(err)
	}
	defer file.Close()
	covered := size
	if isValueLog(name) || isWriteAhead(name) {
		covered = logHeaderBytes
	}
	sum := crc32.New(castagnoli)
	_, err = io.Copy(sum, io.LimitReader(file, covered))
	return sealedFile{name: name, size: size, sum: sum.Sum32()}, err
}

func missingIsDamage(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok && errors.Is(err, fs.ErrNotExist) {
		return Damaged("%s is missing", failure.Path)
	}
	return err
}

// leftovers returns the files in dir that a writer made, other than those to keep.
func leftovers(dir string, keep []string) ([]string, error) {
	names, err := fileNames(dir)
	return slices.DeleteFunc(names, func(name string) bool {
		written := isTable(name) || isValueLog(name) || isWriteAhead(name) || filepath.Ext(name) == keptSuffix ||
			name == discardFile || name == reserveFile || name == lastCommitFile
		return !written || slices.Contains(keep, name)
	}), err
}

func removeLeftovers(dir string, keep []string) error {
	names, err := leftovers(dir, keep)
	for _, name := range names {
		err = errors.Join(err, os.Remove(filepath.Join(dir, name)))
	}
	return err
}

// isClosedCleanly reports whether Badger can read dir as it stands.
func isClosedCleanly(dir string) bool {
	s, err := readSeal(dir)
	if err != nil || s.open {
		return false
	}
	names, err := leftovers(dir, s.names())
	return err == nil && len(names) == 0
}
