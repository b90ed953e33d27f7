package disk

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// Format 1 has the same records and the same seal after a clean close, but no seal while it is being written.

// planFormat1Recovery works out the seal that a crashed generation would have had, from Badger's own checksums.
func planFormat1Recovery(dir string) (*recovery, error) {
	inUse, manifestBytes, err := readManifest(dir)
	if err != nil {
		return nil, err
	}
	if !keyRegistryIsWhole(dir) {
		return nil, Damaged("%s cannot be read", filepath.Join(dir, keyRegistryFile))
	}
	names, err := fileNames(dir)
	if err != nil {
		return nil, err
	}
	found := format1Files{
		dir:       dir,
		inUse:     inUse,
		sizes:     map[string]int64{manifestFile: manifestBytes},
		lastValue: map[string]valuePointer{},
	}
	// The files that must be there are named again, in case they are not.
	names = slices.Concat(names, inUse, []string{keyRegistryFile})
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if err := found.add(name); err != nil {
			return nil, err
		}
	}
	s, err := found.seal()
	if err != nil {
		return nil, err
	}
	return planRecovery(dir, s, found.unlistedVersion)
}

// format1Files is what has been learnt from the files of a crashed generation.
type format1Files struct {
	dir       string
	inUse     []string // the tables in the manifest
	sizes     map[string]int64
	lastValue map[string]valuePointer // of each value log that those tables point into
	version   uint64                  // the highest in those tables
	// unlistedVersion is the highest in the other tables. They are unfinished or replaced, unless they have commits that
	// are nowhere else: then the manifest was cut.
	unlistedVersion uint64
}

func (f *format1Files) add(name string) error {
	if !isTable(name) && !isWriteAhead(name) && name != keyRegistryFile {
		return nil
	}
	path := filepath.Join(f.dir, name)
	data, err := os.ReadFile(path)
	if err != nil {
		return missingIsDamage(err)
	}
	if isWriteAhead(name) && isCutWriteAhead(data) {
		return Damaged("%s has been cut short", path)
	}
	if isTable(name) {
		version, pointers, ok := inspectTable(data)
		if !slices.Contains(f.inUse, name) {
			f.unlistedVersion = max(f.unlistedVersion, version)
			return nil
		}
		if !ok {
			return Damaged("%s fails its checksum", path)
		}
		f.version = max(f.version, version)
		for _, pointer := range pointers {
			if pointer.offset > f.lastValue[pointer.file].offset {
				f.lastValue[pointer.file] = pointer
			}
		}
	}
	f.sizes[name] = int64(len(data))
	return nil
}

func (f *format1Files) seal() (seal, error) {
	for name, pointer := range f.lastValue {
		broken, err := findBrokenValueLog(f.dir, []valuePointer{pointer})
		if err != nil {
			return seal{}, err
		}
		if broken != "" {
			return seal{}, Damaged("%s cannot be read", broken)
		}
		f.sizes[name] = pointer.offset + pointer.size
	}
	s := seal{open: true, version: f.version}
	for _, name := range slices.Sorted(maps.Keys(f.sizes)) {
		file, err := describe(filepath.Join(f.dir, name), name, f.sizes[name])
		if err != nil {
			return seal{}, err
		}
		s.files = append(s.files, file)
	}
	return s, nil
}

// isCutWriteAhead reports whether a log has a size that Badger never gives one. It is empty for a moment when it is
// made or deleted, and a recovery cuts it just after a commit.
func isCutWriteAhead(data []byte) bool {
	if len(data) == 0 || len(data) == logHeaderBytes || len(data) == writeAheadFileBytes {
		return false
	}
	commits := parseWriteAhead(data)
	return len(commits) == 0 || commits[len(commits)-1].end != len(data)
}

// syncAndWrite stores a seal that was worked out from files which may not all be on disk yet.
func (s seal) syncAndWrite(dir string) error {
	for _, name := range s.names() {
		if err := syncPath(keptPath(dir, name)); err != nil {
			return err
		}
	}
	return s.write(dir)
}

// upgrade marks the database as being of the present format. It must precede the first commit.
func (d *Disk) upgrade() error {
	if d.format == FormatVersion {
		return nil
	}
	if err := replaceChecked(filepath.Join(d.dir, markerFile), markerText()); err != nil {
		return err
	}
	d.format = FormatVersion
	return nil
}
