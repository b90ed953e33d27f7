package disk

import (
	"bytes"
	"testing"
)

// Commits of many sizes run through the zeros ahead of both logs, and a kill then loses none of them.
func TestPrefillOverwritesNoCommit(t *testing.T) {
	const commits = 150
	dir := t.TempDir()
	d := mustOpen(t, dir)
	for n := 1; n <= commits; n++ {
		commitNumber(t, d, n, Record{Key: []byte("filler"), Value: bytes.Repeat([]byte{1}, 1+n*n%(4*InlineBytes))})
	}
	logs := d.latest.generation.logs
	for _, log := range []mappedLog{logs.values, logs.writeAhead} {
		if log.prefilled <= log.written || log.prefilled > 2*log.written+prefillPiece {
			t.Errorf("%s has %d bytes, and zeros up to %d", log.name(), log.written, log.prefilled)
		}
	}
	if imageOf(t, dir).judge(t, "a kill", false, commits, commits) {
		t.Error("the logs look damaged")
	}
	must(t, d.Close())
}
