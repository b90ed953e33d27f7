package exec

import (
	"runtime/debug"
	"testing"
)

func TestHeavyRunsHurryTheCollector(t *testing.T) {
	const usual = 150
	defer debug.SetGCPercent(debug.SetGCPercent(usual))
	first, second := &execution{}, &execution{}
	for _, run := range []*execution{first, first, second} {
		(&account{run: run}).charge(heavyBytes + 1)
	}
	first.end()
	if during := debug.SetGCPercent(heavyGCPercent); during != heavyGCPercent {
		t.Errorf("GC percent %d while a heavy run is left", during)
	}
	second.end()
	if after := debug.SetGCPercent(usual); after != usual {
		t.Errorf("GC percent %d afterwards, want %d", after, usual)
	}
}
