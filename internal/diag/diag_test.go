package diag

import (
	"errors"
	"io"
	"strings"
	"testing"
)

func TestErrorShowsPlaceAndHint(t *testing.T) {
	const source = "MATCH (n)\r\nWHERE '日本'\t= nmae\r\nRETURN n"
	err := New(Syntax, "", "unknown \x1b[2J: %w", io.EOF).At(Locate(source, strings.Index(source, "nmae"))).Suggest("nmae", []string{"age2", "name"})
	want := "line 2, column 14: unknown \\x1b[2J: EOF\n  WHERE '日本' = nmae\n                 ^\nhint: did you mean name?"
	if err.Error() != want {
		t.Errorf("got\n%s\nwant\n%s", err, want)
	}
	if !errors.Is(err, Syntax) || !errors.Is(err, io.EOF) || errors.Is(err, Type) {
		t.Error("the error should match its class and its cause, and nothing else")
	}
}
