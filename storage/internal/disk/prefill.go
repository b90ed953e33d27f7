package disk

import "runtime"

// A log is a sparse file, so a sync that reaches new blocks must also record their place, which doubles its time. Zeros
// written ahead of the commits pay for that once for many syncs.
const (
	// smallWriteBytes is the most for which that gains more than writing the blocks twice costs.
	smallWriteBytes = 256 << 10
	longestPrefill  = 1 << 20
	// prefillPiece is small because Linux backs a longer write with a larger page, and syncs a page whole.
	prefillPiece = 4 << 10
)

var zeros [prefillPiece]byte

// prefill writes zeros past the end of a log that a commit has just added to, if the next one may reach new blocks.
// It writes no more than the log holds, so a process that commits little pays little. A failure only costs time.
func (g *generation) prefill(log *mappedLog, added int64) {
	if runtime.GOOS != "linux" || added > smallWriteBytes || log.written < prefillPiece || log.written+added <= log.prefilled {
		return
	}
	from := max(log.prefilled, (log.written/prefillPiece+1)*prefillPiece)
	to := min(from+min(log.written, longestPrefill), int64(len(log.mapping)))
	if requireSpace(g.dir, to-from+g.headroom()) != nil {
		return
	}
	for log.prefilled = from; log.prefilled+prefillPiece <= to; log.prefilled += prefillPiece {
		if _, err := log.file.WriteAt(zeros[:], log.prefilled); err != nil {
			return
		}
	}
}
