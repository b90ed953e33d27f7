package sharded

import (
	"math"
	"math/bits"

	"github.com/cgdb/cgdb/internal/varint"
)

// Packer turns edges into the messages of round 0. The zero value is empty.
type Packer struct {
	chunk  []byte
	report Report
}

// Add takes an edge. An id is any bytes, and the weight must be finite and not negative.
func (p *Packer) Add(source, target string, weight float64) {
	if p.chunk == nil {
		p.chunk = heading(chunkKind, 0)
	}
	p.chunk = varint.AppendFloats(varint.AppendText(varint.AppendText(p.chunk, source), target), weight)
	p.report.Rows++
	p.report.Scale.note(weight)
}

// Full reports whether it is time to flush.
func (p *Packer) Full() bool {
	const chunkBytes = 16 << 20
	return len(p.chunk) >= chunkBytes
}

// Flush returns the messages for the edges since the last call.
func (p *Packer) Flush() []Message {
	if p.chunk == nil {
		return nil
	}
	messages := []Message{{Kept, p.chunk}, p.report.Message()}
	*p = Packer{}
	return messages
}

// scale describes the weights above 0, in figures that do not depend on their order.
type scale struct {
	// Counts says how many weights lie just below each power of two, by its exponent.
	Counts map[int]int64
	// Finest is the exponent of the greatest power of two that divides them all.
	Finest int
}

const mantissaBits = 53

func (s *scale) note(weight float64) {
	if weight > 0 {
		fraction, exponent := math.Frexp(weight)
		s.add(exponent, 1, exponent-mantissaBits+bits.TrailingZeros64(uint64(fraction*(1<<mantissaBits))))
	}
}

func (s *scale) add(exponent int, count int64, finest int) {
	if s.Counts == nil {
		s.Counts, s.Finest = map[int]int64{}, finest
	}
	s.Counts[exponent] += count
	s.Finest = min(s.Finest, finest)
}

func (s *scale) merge(other scale) {
	for exponent, count := range other.Counts {
		s.add(exponent, count, other.Finest)
	}
}

// unit returns the exponent of the weight that is to count as 1. It is the greatest that rounds no weight, unless
// the strengths would then add up to more than a float holds exactly.
func (s *scale) unit() int {
	const leastExponent, mostExponent = -1074, 1024
	// The sum is taken from the lightest weights up, halving it at each step so that it cannot overflow.
	sum, top := 0.0, leastExponent
	for exponent := leastExponent; exponent <= mostExponent; exponent++ {
		if count := s.Counts[exponent]; count > 0 {
			sum, top = math.Ldexp(sum, top-exponent)+float64(count), exponent
		}
	}
	_, sumBits := math.Frexp(4 * sum) // an edge has two ends, and rounding may add to it
	return max(s.Finest, top+sumBits-mantissaBits)
}

// deal sends out the edges that were read, with whole weights.
func (t *task) deal() {
	// A pair that is repeated often adds up here, and so cannot swamp its shard.
	type edge struct {
		source, target string
		hash, weight   uint64
		taken          bool
	}
	recent, mail := make([]edge, 1<<12), t.newEdgeMail()
	post := func(e edge) {
		if e.taken {
			mail.add(e.source, e.target, e.hash, e.weight)
		}
	}
	for _, chunk := range t.in[chunkKind] {
		for r := chunk.open(); r.More(); {
			e := edge{source: r.Text(), target: r.Text(), taken: true}
			if weight := r.Float(); weight > 0 {
				e.weight = max(uint64(math.Round(math.Ldexp(weight, -t.Exponent))), 1)
			}
			e.hash = pairHash(t.hash(e.source), t.hash(e.target))
			if slot := &recent[e.hash%uint64(len(recent))]; slot.taken && slot.source == e.source && slot.target == e.target {
				slot.weight += e.weight
			} else {
				post(*slot)
				*slot = e
			}
		}
	}
	for _, e := range recent {
		post(e)
	}
	mail.send()
}

// edgeMail deals out edges by both their ends, so that parallel ones meet and those of a hub do not.
type edgeMail struct {
	task   *task
	bodies [][]byte
}

func pairHash(a, b uint64) uint64 { return mix(a + b) }

func (t *task) newEdgeMail() edgeMail { return edgeMail{t, make([][]byte, t.shards)} }

func (m edgeMail) add(a, b string, hash, weight uint64) {
	body := &m.bodies[m.task.shardOf(hash)]
	if *body == nil {
		*body = m.task.heading(edgesKind)
	}
	*body = varint.AppendUint(varint.AppendText(varint.AppendText(*body, a), b), weight)
}

func (m edgeMail) send() {
	for shard, body := range m.bodies {
		if body != nil {
			m.task.send(shard, body)
		}
	}
}

// answer pairs the ids of a shard's nodes with their labels.
func (t *task) answer() {
	own := readPlacement(t.only(ownKind))
	t.send(t.shard, append(appendColumn(t.heading(answerKind), pick(own.labels, own.of)), t.in[idsKind][0].body...))
}

// ReadAnswer unpacks a message of the last round.
func ReadAnswer(body []byte) (ids []string, communities []uint64, err error) {
	k, l, err := unseal(body)
	if err != nil {
		return nil, nil, err
	}
	r := l.open()
	r.Require(k == answerKind)
	communities, ids = readColumn[uint64](r), readTexts(r)
	return ids, communities, r.Err()
}
