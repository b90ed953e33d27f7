package disk

import (
	"os"
	"path/filepath"
	"slices"
)

const (
	// Each process that writes leaves a table, and so does each full write-ahead log.
	tablesBeforeCompaction = 8
	// smallTreeBytes is the size up to which new tables are always merged with the whole tree.
	smallTreeBytes = 2 << 20
)

// manifestBytesPerFile is how long the manifest may get, since each open reads it. Each merged table leaves about 20.
var manifestBytesPerFile int64 = 512

func (g *generation) hasLongManifest() bool {
	return g.synced[manifestFile].size > manifestBytesPerFile*int64(len(g.seal.files))
}

// compactFrom merges the tables if so many are new. Badger's own compactors are off, since they would delete tables at
// any moment.
func (g *generation) compactFrom(tables int) error {
	if g.unmergedTables < tables {
		return nil
	}
	if g.hasLongManifest() {
		if err := g.sealManifestCopy(); err != nil {
			return err
		}
		shortenManifest(g.db, true)
		defer shortenManifest(g.db, false)
	}
	if err := g.db.Flatten(1); err != nil {
		return err
	}
	if err := g.checkpoint(); err != nil {
		return err
	}
	return os.RemoveAll(filepath.Join(g.dir, keptManifestFile))
}

// sealManifestCopy puts a copy in the manifest's place in the seal. Badger may then replace the manifest with a shorter
// one; at other times it only appends.
func (g *generation) sealManifestCopy() error {
	known, kept := g.synced[manifestFile], filepath.Join(g.dir, keptManifestFile)
	if err := known.verify(g.dir, true); err != nil {
		return err
	}
	if err := copyStart(filepath.Join(g.dir, manifestFile), kept, known.size); err != nil {
		return err
	}
	if err := syncPath(kept); err != nil {
		return err
	}
	next := g.seal
	next.files = slices.Clone(next.files)
	next.files[slices.Index(next.files, known)].name = keptManifestFile
	delete(g.synced, manifestFile)
	return g.replaceSeal(next)
}

// compactsAtClose reports whether Badger should merge just its new tables as it closes. In a large tree they then go to a
// level above the rest, so that processes which write little do not pay for [generation.compactFrom] until that level
// has grown. The first large write lays down the bottom level itself.
func (g *generation) compactsAtClose() bool {
	const bottomPerUpper = 8
	if g.mode != committing || g.treeBytes <= smallTreeBytes || g.retired.Load() || g.failed() != nil {
		return false
	}
	levels := g.db.Levels()
	bottom := levels[len(levels)-1].Size
	isDue := g.unmergedTables+1 >= tablesBeforeCompaction
	return bottom == 0 || isDue && g.treeBytes-bottom < bottom/bottomPerUpper && !g.hasLongManifest()
}
