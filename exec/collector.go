package exec

import (
	"runtime/debug"
	"sync"
)

// The budget counts live data, and by default Go lets as much garbage again pile up before it collects. So the
// collector runs more often for as long as any statement holds over heavyBytes.
const (
	heavyBytes     = 512 << 20
	heavyGCPercent = 30
)

var collector struct {
	sync.Mutex
	heavyRuns, usualPercent int
}

// becomeHeavy hurries the collector, unless the program has it faster already, or off.
func (run *execution) becomeHeavy() {
	if run.heavy.Swap(true) {
		return
	}
	collector.Lock()
	defer collector.Unlock()
	if collector.heavyRuns++; collector.heavyRuns == 1 {
		if collector.usualPercent = debug.SetGCPercent(heavyGCPercent); collector.usualPercent < heavyGCPercent {
			debug.SetGCPercent(collector.usualPercent)
		}
	}
}

// end undoes becomeHeavy.
func (run *execution) end() {
	if !run.heavy.Load() {
		return
	}
	collector.Lock()
	defer collector.Unlock()
	if collector.heavyRuns--; collector.heavyRuns == 0 {
		debug.SetGCPercent(collector.usualPercent)
	}
}
