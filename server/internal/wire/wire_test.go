package wire

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cgdb/cgdb/internal/diag"
)

func TestAnyBytesSurviveAsText(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", "é", "💀", "\xff", "\x80", "\xf0\x9f", `\`, `\udc80`, `"`, "\n", "\uFFFD"})
	rapid.Check(t, func(t *rapid.T) {
		sent := Stream{Name: strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), "")}
		var got Stream
		text, err := Marshal(sent)
		if err := errors.Join(err, Unmarshal(text, &got)); err != nil || got != sent {
			t.Fatalf("%q became %s and then %q (%v)", sent.Name, text, got.Name, err)
		}
	})
}

func TestTextAsPythonSpellsIt(t *testing.T) {
	var got Stream
	if err := Unmarshal([]byte(`{"name": "\ud83d\udc80caf\udce9"}`), &got); err != nil || got.Name != "💀caf\xe9" {
		t.Errorf("got %q (%v)", got.Name, err)
	}
}

func TestErrorsKeepTheirTextAndCause(t *testing.T) {
	_, absent := os.Open("absent")
	known := diag.New(diag.Input, "", "bad: %w", absent).At(diag.Locate("a\nb", 2)).WithHint("mend it")
	for _, sent := range []error{absent, known, fmt.Errorf("line 3: %w", known), fmt.Errorf("cannot read: %w", absent)} {
		got := Refusal(sent).Err()
		if got.Error() != sent.Error() || !errors.Is(got, fs.ErrNotExist) || errors.Is(got, diag.Input) != errors.Is(sent, diag.Input) {
			t.Errorf("%v became %v", sent, got)
		}
	}
}
