package storage

// ScatteredReader reads the relationships of scattered nodes. In a large graph each lies in a chunk of its own, and fresh
// memory for a chunk costs several times as much as reading it. So this reads chunks into one buffer, and caches
// only those that are asked for again and again. It is not safe for concurrent use.
type ScatteredReader struct {
	tx     *Tx
	buffer []byte
	// least is the size of a table, in bytes, below which it is cheaper to cache it all.
	least int64
}

// ScatteredReader returns a new one for tx.
func (tx *Tx) ScatteredReader() *ScatteredReader {
	return &ScatteredReader{tx: tx, least: smallTableBytes}
}

// AppendRels is [Tx.AppendRels].
func (s *ScatteredReader) AppendRels(dst []Rel, node NodeID, d Direction, types []TypeID) []Rel {
	const readsToCache = 4
	t, number := &s.tx.arcs[d], node/ChunkNodes
	if t.bytes < s.least || number >= t.extent || t.slot(number).Load() != nil ||
		t.pages[number/pageChunks].uncachedReads[number%pageChunks].Add(1)%readsToCache == 0 {
		return s.tx.AppendRels(dst, node, d, types)
	}
	if s.buffer == nil {
		s.buffer = make([]byte, readBufferBytes)
	}
	return arcsIn(t.read(s.tx, number, s.buffer), node%ChunkNodes).appendRels(dst, node, d, types)
}
