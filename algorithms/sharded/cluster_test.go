package sharded

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/cespare/xxhash/v2"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
)

// model is a cluster in one process. It refuses a read of what was not kept, and delivers messages out of order.
type model struct {
	packed []Message
	kept   map[int][][][]byte // by round and shard
	mail   [][][]byte

	rounds, deepest int
	shuffled        int
	// worstExcess is the most bytes that a shard has read in a round, beyond twice the mean.
	worstExcess int
	// sent has a digest of what each task gave, from the round after the edges were dealt out.
	sent []uint64
}

func (m *model) Run(job Job) (reports []Report, err error) {
	last := m.packed
	for _, round := range job.Rounds {
		if last, err = m.run(round); err != nil {
			return nil, err
		}
	}
	for _, number := range job.Release {
		if m.kept[number] == nil && number != 0 {
			return nil, fmt.Errorf("round %d is released, but not kept", number)
		}
		delete(m.kept, number)
	}
	if job.Progress.Stage == "contracting" {
		m.deepest = max(m.deepest, job.Progress.Level)
	}
	for _, message := range last {
		if message.To == Driver {
			reports = append(reports, Report{})
			if err := json.Unmarshal(message.Body, &reports[len(reports)-1]); err != nil {
				return nil, err
			}
		}
	}
	return reports, nil
}

func (m *model) run(round Round) (all []Message, err error) {
	inputs := m.mail
	if round.Piecemeal() {
		for _, message := range m.packed {
			if message.To == Kept {
				inputs = append(inputs, [][]byte{message.Body})
			}
		}
		round.Reads = nil
	}
	m.mail, m.rounds = make([][][]byte, round.Shards), round.Number
	kept := make([][][]byte, round.Shards)
	largest, total := 0, 0
	for shard, bodies := range inputs {
		for _, number := range round.Reads {
			if m.kept[number] == nil {
				return nil, fmt.Errorf("%s reads round %d, which is not kept", round.Step.Name, number)
			}
			bodies = append(bodies, m.kept[number][shard]...)
		}
		slices.Reverse(bodies)
		size := 0
		for _, body := range bodies {
			size += len(body)
		}
		largest, total = max(largest, size), total+size
		out, err := Work(context.Background(), round, shard, bodies)
		if err != nil {
			return nil, err
		}
		for _, message := range out {
			if round.Step.Name != "deal" {
				m.sent = append(m.sent, xxhash.Sum64(message.Body))
			}
			switch message.To {
			case Kept:
				kept[shard] = append(kept[shard], message.Body)
			case Driver:
				all = append(all, message)
			default:
				m.mail[message.To] = append(m.mail[message.To], message.Body)
				m.shuffled += len(message.Body)
			}
		}
	}
	m.worstExcess = max(m.worstExcess, largest-2*total/max(len(inputs), 1))
	if round.Keeps {
		m.kept[round.Number] = kept
	}
	return all, nil
}

// answer is the labels that a model gave to nodes named 0, 1 and so on.
type answer struct {
	*model
	labels    map[uint32]uint64
	partition cluster.Partition // in which a node that no edge names is alone
}

// idOf packs an id as package spark does, so that a model gives the labels that Spark would.
func idOf(v uint32) string { return string(binary.AppendVarint(nil, int64(v))) }

func clusterEdges(t testing.TB, n int, edges []graph.Edge, o Options) answer {
	t.Helper()
	const chunkEdges = 50_000
	a := answer{model: &model{kept: map[int][][][]byte{}}, labels: map[uint32]uint64{}}
	for chunk := range slices.Chunk(edges, chunkEdges) {
		var packer Packer
		for _, e := range chunk {
			packer.Add(idOf(e.Source), idOf(e.Target), e.Weight)
		}
		a.packed = append(a.packed, packer.Flush()...)
	}
	if err := Run(a.model, o); err != nil {
		t.Fatal(err)
	}
	if len(a.kept) > 0 {
		t.Errorf("%d rounds were never released", len(a.kept))
	}
	for _, body := range slices.Concat(a.mail...) {
		ids, communities, err := ReadAnswer(body)
		if err != nil {
			t.Fatal(err)
		}
		for i, id := range ids {
			v, _ := binary.Varint([]byte(id))
			if _, repeated := a.labels[uint32(v)]; repeated {
				t.Fatalf("node %d is labelled twice", v)
			}
			a.labels[uint32(v)] = communities[i]
		}
	}
	numbers := map[int64]uint32{}
	for v := range uint32(n) {
		key := -1 - int64(v)
		if label, named := a.labels[v]; named {
			key = int64(label)
		}
		if _, known := numbers[key]; !known {
			numbers[key] = uint32(len(numbers))
		}
		a.partition = append(a.partition, numbers[key])
	}
	return a
}
