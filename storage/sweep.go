package storage

const (
	// smallTableBytes is the size below which a table is cached however it is read.
	smallTableBytes = 8 << 20
	// readBufferBytes holds all but the chunks of hubs, which get memory of their own.
	readBufferBytes = 256 << 10
)

// Sweepers returns read-only views of tx for one job that reads relationships in order of node, such as loading a
// graph. Each serves one goroutine, and only until tx is next written.
//
// The first such job on an open store leaves the cache as it is, since its chunks would take as much memory again as
// what it builds from them. A second shows that they are in demand, so later jobs cache what they read.
func (tx *Tx) Sweepers(count int) []*Tx { return tx.sweepers(count, smallTableBytes) }

func (tx *Tx) sweepers(count int, leastBytes int64) []*Tx {
	isFirst := tx.arcs[Out].bytes >= leastBytes && !tx.store.swept.Swap(true)
	sweepers := make([]*Tx, count)
	for i := range sweepers {
		sweepers[i] = tx
		if isFirst {
			sweepers[i] = tx.withWindows()
		}
	}
	return sweepers
}

// Streamers is [Tx.Sweepers] for a job that must leave the cache as it is, however often it reads.
func (tx *Tx) Streamers(count int) []*Tx {
	streamers := make([]*Tx, count)
	for i := range streamers {
		streamers[i] = tx.withWindows()
	}
	return streamers
}

func (tx *Tx) withWindows() *Tx {
	own := *tx.state
	for d := range own.arcs {
		own.arcs[d].window = new(window[arc, segment])
	}
	return &Tx{state: &own, store: tx.store, root: tx.root}
}

// window holds one chunk at a time, in a buffer that the next overwrites.
type window[E, B any] struct {
	number uint32
	chunk  *chunk[E, B]
	buffer []byte
}

func (w *window[E, B]) show(tx *Tx, t *table[E, B], number uint32) *chunk[E, B] {
	if w.chunk != nil && w.number == number {
		return w.chunk
	}
	if w.buffer == nil {
		w.buffer = make([]byte, readBufferBytes)
	}
	w.number = number
	w.chunk = t.read(tx, number, w.buffer)
	return w.chunk
}
