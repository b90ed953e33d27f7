package durability

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/cgdb/cgdb"
)

func TestPathIsFixedAtOpen(t *testing.T) {
	here, there := t.TempDir(), t.TempDir()
	build(t, filepath.Join(there, "g.db"))
	other := fingerprint(t, there)

	t.Chdir(here)
	db := open(t, "g.db")
	t.Chdir(there)
	must(t, step(t.Context(), db, 1, 0))
	must(t, db.Vacuum(t.Context()))
	must(t, step(t.Context(), db, 1, 1))
	want := mustDigest(t, db)
	var backup bytes.Buffer
	must(t, db.Backup(t.Context(), &backup))
	must(t, db.Close())

	t.Chdir(here)
	must(t, cgdb.Restore(t.Context(), wanderingReader{&backup, t, there}, "restored.db"))
	if fingerprint(t, there) != other {
		t.Error("the other folder has changed")
	}
	for _, name := range []string{"g.db", "restored.db"} {
		if mustDigest(t, open(t, filepath.Join(here, name))) != want {
			t.Errorf("%s lacks what was written", name)
		}
	}
}

// wanderingReader changes the working directory as it is read.
type wanderingReader struct {
	io.Reader
	t   *testing.T
	dir string
}

func (r wanderingReader) Read(p []byte) (int, error) {
	r.t.Chdir(r.dir)
	return r.Reader.Read(p)
}

func TestLinkIsFollowedOnceAtOpen(t *testing.T) {
	mine, other, link := t.TempDir(), t.TempDir(), filepath.Join(t.TempDir(), "current")
	build(t, other)
	before := fingerprint(t, other)
	if err := os.Symlink(mine, link); err != nil {
		t.Skip("cannot make a link:", err)
	}
	db := open(t, link)
	must(t, os.Remove(link))
	must(t, os.Symlink(other, link))
	must(t, step(t.Context(), db, 1, 0))
	must(t, db.Vacuum(t.Context()))
	must(t, db.Close())
	if fingerprint(t, other) != before {
		t.Error("the other database has changed")
	}
}
