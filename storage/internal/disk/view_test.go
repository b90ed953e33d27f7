package disk

import (
	"bytes"
	"testing"
)

func TestValuesAreReadFromALogThatBeganAfterTheOpen(t *testing.T) {
	d, err := Open(t.TempDir(), false)
	must(t, err)
	defer d.Close()
	records := []Record{
		{Key: []byte("fills the log"), Value: bytes.Repeat([]byte{1, 2, 3}, LogBytes/3+1)},
		{Key: []byte("in the next"), Value: bytes.Repeat([]byte{4}, InlineBytes)},
	}
	for _, record := range records {
		must(t, d.Commit([]Record{record}))
	}
	for _, record := range records {
		if got, err := d.latest.Get(record.Key); !bytes.Equal(got, record.Value) {
			t.Errorf("%s reads as %d other bytes (error: %v)", record.Key, len(got), err)
		}
	}
}
