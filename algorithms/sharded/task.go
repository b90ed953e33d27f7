package sharded

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/cgdb/cgdb/internal/varint"
)

// kind says what a message holds.
type kind uint8

const (
	chunkKind    kind = iota // edges as they were read
	edgesKind                // edges between names, dealt out by their ends
	pairsKind                // the same, added up
	namesKind                // names that a shard wants numbered
	membersKind              // the names of a shard's groups
	numbersKind              // the reply to names
	nodesKind                // the masses and degrees of a shard's nodes
	idsKind                  // their names
	arcsKind                 // arcs between numbers
	rowsKind                 // a shard's adjacency
	wantedKind               // the nodes whose labels a shard wants
	audienceKind             // the same, kept
	childrenKind             // the nodes whose labels a shard of the level below wants
	parentsKind              // where each of its nodes is among those
	ownKind                  // the labels of a shard's nodes
	toldKind                 // labels that a shard wanted
	earlierKind              // the labels of a shard's nodes and their neighbours, as they once were
	wishesKind               // what would leave and join some communities
	pendingKind              // a shard's moves, until they are judged
	verdictsKind             // the reply to wishes
	massesKind               // the nodes that one machine is to cluster
	finishedKind             // their labels
	answerKind               // ids and their communities
	numberOfKinds
)

var steps = map[string]func(*task){
	"deal": (*task).deal, "count": (*task).count, "number": (*task).number, "route": (*task).route, "link": (*task).link,
	"start": (*task).start, "choose": (*task).choose, "judge": (*task).judge, "admit": (*task).admit, "flood": (*task).flood,
	"contract": (*task).contract, "lower": (*task).lower, "inherit": (*task).inherit,
	"gather": (*task).gather, "finish": (*task).finish, "settle": (*task).settle, "answer": (*task).answer,
}

// task is one shard's part of a round.
type task struct {
	Step
	ctx           context.Context
	shard, shards int
	in            [numberOfKinds][]letter // in order of their senders
	out           []Message
	err           error
}

// letter is a message without its heading.
type letter struct {
	from int
	body []byte
}

func (l letter) open() *varint.Reader { return varint.NewReader(l.body) }

// Piecemeal reports whether a round's messages may be given to [Work] one at a time. There is no bound on their number.
func (r Round) Piecemeal() bool { return slices.Contains(r.Reads, 0) }

// Work runs a round on one shard, given the bodies of its messages in any order.
func Work(ctx context.Context, r Round, shard int, bodies [][]byte) ([]Message, error) {
	step, known := steps[r.Step.Name]
	if !known {
		return nil, fmt.Errorf("there is no step %q: the driver runs another release of cgdb", r.Step.Name)
	}
	t := &task{Step: r.Step, ctx: ctx, shard: shard, shards: r.Shards}
	for _, body := range bodies {
		k, l, err := unseal(body)
		if err != nil {
			return nil, err
		}
		t.in[k] = append(t.in[k], l)
	}
	for _, letters := range t.in {
		slices.SortFunc(letters, func(a, b letter) int { return cmp.Compare(a.from, b.from) })
	}
	step(t)
	return t.out, t.err
}

// heading starts the body of a message.
func heading(k kind, from int) []byte { return varint.AppendUint([]byte{byte(k)}, from) }

func unseal(body []byte) (kind, letter, error) {
	r := varint.NewReader(body)
	k, from := kind(r.Below(uint64(numberOfKinds))), int(r.Uint32())
	if r.Failed() {
		return 0, letter{}, varint.ErrMalformed
	}
	return k, letter{from, body[len(heading(k, from)):]}, nil
}

func (t *task) heading(k kind) []byte { return heading(k, t.shard) }

func (t *task) send(to int, body []byte) { t.out = append(t.out, Message{int32(to), body}) }

// forward sends on the letters of one kind as another, in their senders' names.
func (t *task) forward(to int, old, as kind) {
	for _, l := range t.in[old] {
		t.send(to, append(heading(as, l.from), l.body...))
	}
}

// only opens the one letter of a kind.
func (t *task) only(k kind) *varint.Reader { return t.in[k][0].open() }

func (t *task) report(r Report) {
	r.Shard = t.shard
	t.out = append(t.out, r.Message())
}

// Message addresses a report to the driver.
func (r Report) Message() Message {
	body, _ := json.Marshal(r) // it holds only integers and text
	return Message{Driver, body}
}
