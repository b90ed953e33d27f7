package flow

import (
	"math"
	"testing"
)

func TestPLogPMatchesTheLibrary(t *testing.T) {
	for x := 1e-30; x < 1e30; x *= 1.0037 {
		if got, want := PLogP(x)/x, math.Log2(x); math.Abs(got-want) > 1e-15*(1+math.Abs(want)) {
			t.Fatalf("log₂ %v: got %v, want %v", x, got, want)
		}
	}
	if PLogP(0) != 0 || PLogP(-1e-17) != 0 {
		t.Error("nothing, or a rounding error below it, must cost nothing")
	}
}
