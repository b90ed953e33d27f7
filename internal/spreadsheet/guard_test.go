package spreadsheet

import "testing"

func TestGuard(t *testing.T) {
	formulas := []string{"=1+1", "+A1", "-2+3", "-cmd|' /C calc'!A0", "@SUM(A1)", "\t=A1", " =A1", "'=A1", "''-x", "-inf"}
	plain := []string{"", "ann", "@ann", "@ann@example.org", "@zoë", "-5", "+1.5e3", "-", "=", "'tis", "'-5", "a=b"}
	for _, text := range formulas {
		if got := Guard(text); got != "'"+text || Unguard(got) != text {
			t.Errorf("Guard(%q) = %q, which unguards to %q", text, got, Unguard(got))
		}
	}
	for _, text := range plain {
		if Guard(text) != text || Unguard(text) != text {
			t.Errorf("%q guards to %q and unguards to %q", text, Guard(text), Unguard(text))
		}
	}
}
