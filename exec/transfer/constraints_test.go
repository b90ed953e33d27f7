package transfer

import (
	"errors"
	"strings"
	"testing"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/storage"
)

func TestImportsRespectConstraints(t *testing.T) {
	tx := emptyTx(t)
	for _, index := range []storage.Index{
		{Name: "names", Label: tx.MakeLabel("Node"), Keys: []storage.KeyID{tx.MakeKey("first"), tx.MakeKey("last")}, Unique: true},
		{Name: "payments", OfRels: true, Type: tx.MakeType("EDGE"), Keys: []storage.KeyID{tx.MakeKey("ref")}, Unique: true},
	} {
		if err := tx.CreateIndex(t.Context(), index); err != nil {
			t.Fatal(err)
		}
	}
	loadText(t, tx, plain, "n.csv", "id:ID,first,last\n1,Ann,Lee\n2,Bo,Lee\n")
	loadText(t, tx, plain, "n.csv", "id:ID,first,last\n1,Bo,Kim\n") // with only its first name changed, 1 would equal 2
	loadText(t, tx, plain, "e.csv", "source,target,ref\n1,2,a\n1,2,b\n")
	for text, message := range map[string]string{
		"id:ID,first,last\n3,Bo,Lee\n":                             "more.csv:2: two Node nodes would have the first 'Bo' and the last 'Lee'",
		"source,target,ref\n2,1,c\n2,1,b\n":                        "more.csv:3: two EDGE relationships would have the ref 'b'",
		"source,target,ref\n\n2,1,\"c\nd\"\n2,1,e\n2,1,b\n2,1,f\n": "more.csv:6: two EDGE relationships would have the ref 'b'",
		"source,target,ref\n2,1,c\n1,2,c\n":                        "the ref 'c', which must be unique; one is the row from",
	} {
		before := tx.Freeze()
		if _, err := tryLoad(t, tx, plain, writeFile(t, "more.csv", text)); !errors.Is(err, diag.Unique) || !strings.Contains(err.Error(), message) {
			t.Errorf("%q: got %v, want %s", text, err, message)
		}
		tx.Restore(before)
	}
}
