package durability

import (
	"bytes"
	"context"
	"os"
	"strings"
	"testing"

	"github.com/cgdb/cgdb"
)

// An archive is too large to be vacuumed unasked, so it gives back space a file at a time.
const (
	archiveTexts  = 1800
	textsPerRound = 100
)

var padding = strings.Repeat("x", 40_000)

func fillArchive(t *testing.T, db *cgdb.DB) {
	t.Helper()
	_, err := db.Exec(t.Context(), "UNWIND range(0, $count - 1) AS i CREATE (:Text {id: i, round: 0, text: toString(i) + ' 0' + $padding})",
		cgdb.Params{"count": archiveTexts, "padding": padding})
	must(t, err)
}

// rewriteTexts replaces some texts. Half are never replaced, so that every file keeps something to move.
func rewriteTexts(ctx context.Context, db *cgdb.DB, round int) error {
	_, err := db.Exec(ctx, `MATCH (n:Text) WHERE n.id % $every = 2 * $round % $every OR n.id = $round
		SET n.round = $round, n.text = toString(n.id) + ' ' + toString($round) + $padding`,
		cgdb.Params{"every": archiveTexts / textsPerRound, "round": round, "padding": padding})
	return err
}

// expectArchive checks every text, and that the last round to be stored is the one given.
func expectArchive(t *testing.T, db querier, round int) {
	t.Helper()
	rows, err := db.Query(t.Context(), "MATCH (n:Text) WHERE n.text = toString(n.id) + ' ' + toString(n.round) + $padding RETURN count(*), max(n.round)",
		cgdb.Params{"padding": padding})
	must(t, err)
	var whole, last int
	for rows.Next() {
		must(t, rows.Scan(&whole, &last))
	}
	must(t, rows.Err())
	if whole != archiveTexts || last != round {
		t.Fatalf("%d texts are whole, up to round %d; want %d, up to round %d", whole, last, archiveTexts, round)
	}
}

// writerFunc is an io.Writer.
type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(data []byte) (int, error) { return f(data) }

func TestABackupOutlastsTheFilesThatItBeganWith(t *testing.T) {
	t.Parallel()
	const rewrites = 60
	dir := t.TempDir()
	db := open(t, dir)
	fillArchive(t, db)
	must(t, db.Close())
	db = open(t, dir)
	var backup bytes.Buffer
	round := 0
	must(t, db.Backup(t.Context(), writerFunc(func(data []byte) (int, error) {
		for round < rewrites {
			round++
			must(t, rewriteTexts(t.Context(), db, round))
		}
		return backup.Write(data)
	})))
	if stats := db.Stats(); stats.Vacuums > 0 || stats.DiskBytes > 3*stats.DataBytes {
		t.Errorf("space was not given back a file at a time: %+v", stats)
	}
	expectArchive(t, open(t, restored(t, backup.Bytes())), 0)
	killed := t.TempDir() // as a kill leaves it, with the emptied files still there
	must(t, os.CopyFS(killed, os.DirFS(dir)))
	expectArchive(t, open(t, killed), rewrites)
}
