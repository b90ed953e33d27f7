package subgraph

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"os"
	"slices"
	"sync/atomic"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/spill"
	"github.com/cgdb/cgdb/storage"
)

// rowFile is a temporary copy of a subgraph's rows, with a record for each block. It is safe for concurrent use.
type rowFile struct {
	dir     string
	file    *os.File
	end     atomic.Int64
	records []rowRecord // by chunk
}

// rowRecord says where a block's offsets, targets, loops, weights and forward weights lie, in that order.
type rowRecord struct {
	offset                  int64
	size, first, rows, arcs int // first is the place of its first node
	loops, weights, forward width
	checksum                uint32
}

func newRowFile(dir string, nodeLimit uint32) (*rowFile, error) {
	file, err := spill.File(dir)
	if err != nil { // a reader may have no right to write beside the database
		dir = os.TempDir()
		file, err = spill.File(dir)
	}
	if err != nil {
		return nil, err
	}
	return &rowFile{dir: dir, file: file, records: make([]rowRecord, nodeLimit/storage.ChunkNodes+1)}, nil
}

// write adds the rows of a chunk, whose first node is at a place in the subgraph.
func (f *rowFile) write(view *View, chunk uint32, first int, g *graph.Graph) error {
	r := rowRecord{first: first, rows: g.N(), arcs: len(g.Targets), loops: widthOf(g.Loops), weights: widthOf(g.Weights), forward: widthOf(g.Forward)}
	data := appendWords(appendWords(view.record[:0], g.Offsets), g.Targets)
	data = r.forward.append(r.weights.append(r.loops.append(data, g.Loops), g.Weights), g.Forward)
	r.offset, r.size, r.checksum = f.end.Add(int64(len(data)))-int64(len(data)), len(data), crc32.ChecksumIEEE(data)
	view.record, f.records[chunk] = data, r
	_, err := f.file.WriteAt(data, r.offset)
	return spill.Explain(f.dir, err)
}

// read fills a block of a batch, given the places of the batch's nodes.
func (f *rowFile) read(l *loader, view *View, b *block, places []uint32) error {
	r := f.records[l.nodes[b.from]/storage.ChunkNodes]
	view.record = alloc.Resized(view.record, r.size)
	if _, err := f.file.ReadAt(view.record, r.offset); err != nil {
		return spill.Explain(f.dir, err)
	}
	if crc32.ChecksumIEEE(view.record) != r.checksum {
		return diag.New(diag.Damaged, "", "a temporary file in %s did not give back what was written to it", f.dir).
			WithHint("the database is unchanged; check the disk, and try again")
	}
	offsets := view.record
	targets := offsets[wordBytes*(r.rows+1):]
	loops := targets[wordBytes*r.arcs:]
	weights := loops[int(r.loops)*r.rows:]
	forward := weights[int(r.weights)*r.arcs:]
	offsetOf := func(row int) int { return int(binary.LittleEndian.Uint32(offsets[wordBytes*row:])) }
	for v := b.from; v < b.to; {
		// A run of consecutive nodes is copied at once.
		start, from := b.end, offsetOf(int(places[v])-r.first)
		for first := v; v < b.to && int(places[v]-places[first]) == v-first; v++ {
			row := int(places[v]) - r.first
			b.end = start + offsetOf(row+1) - from
			l.g.Offsets[v+1] = uint32(b.end)
			if r.loops != 0 {
				var loop [1]float64
				r.loops.read(loop[:], loops, row)
				l.writeLoop(v, loop[0])
			}
		}
		readWords(l.g.Targets[start:b.end], targets[wordBytes*from:])
		if r.weights != 0 && l.makeWeights() {
			r.weights.read(l.g.Weights[start:b.end], weights, from)
			b.weighed = b.end
		}
		if r.forward != 0 {
			r.forward.read(l.g.Forward[start:b.end], forward, from)
		}
	}
	return nil
}

const wordBytes = 4

func appendWords(data []byte, words []uint32) []byte {
	data = slices.Grow(data, wordBytes*len(words))
	for _, word := range words {
		data = binary.LittleEndian.AppendUint32(data, word)
	}
	return data
}

func readWords(words []uint32, data []byte) {
	for i := range words {
		words[i] = binary.LittleEndian.Uint32(data[wordBytes*i:][:wordBytes])
	}
}

// width is the fewest bytes that hold each of some weights exactly: 1 for small counts, else 4 or 8; or 0 if there are none.
type width int

func widthOf(weights []float64) width {
	w := width(min(len(weights), 1))
	for _, weight := range weights {
		switch {
		case float64(float32(weight)) != weight:
			return 8
		case weight > math.MaxUint8 || float64(uint8(weight)) != weight:
			w = 4
		}
	}
	return w
}

func (w width) append(data []byte, weights []float64) []byte {
	for _, weight := range weights {
		switch w {
		case 1:
			data = append(data, uint8(weight))
		case 4:
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(float32(weight)))
		default:
			data = binary.LittleEndian.AppendUint64(data, math.Float64bits(weight))
		}
	}
	return data
}

// read fills weights with those in data from the given one on.
func (w width) read(weights []float64, data []byte, from int) {
	data = data[int(w)*from:]
	for i := range weights {
		switch w {
		case 1:
			weights[i] = float64(data[i])
		case 4:
			weights[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:])))
		default:
			weights[i] = math.Float64frombits(binary.LittleEndian.Uint64(data[8*i:]))
		}
	}
}
