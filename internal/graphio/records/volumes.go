package records

import (
	"context"
	"iter"
	"slices"
	"strconv"

	"github.com/cgdb/cgdb/internal/parallel"
	"github.com/cgdb/cgdb/internal/spill"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/internal/varint"
)

// A space may have more ids than fit in memory. Once its table is full, the ids that the table lacks wait on the disk. At
// the end of the file the table is put aside as a volume, and a new one takes as many of the waiting ids as it can, and so
// on. So each id is in just one volume, and the disk is only ever read in order.

// waitingIDs is some ids whose rows have no refs yet.
type waitingIDs struct {
	list []byte // each row and its id
	refs []Ref
}

// Settle gives refs to the ids that wait. Until then, the arrays that [Space.Resolve] was to fill must stay in place.
func (s *Space) Settle(ctx context.Context) error {
	if len(s.waiting) == 0 {
		return nil
	}
	// With volumes, the table was empty. Those ids that no volume has go on to fill the last.
	for i := 0; i < len(s.volumes)-1 && len(s.waiting) > 0; i++ {
		s.table.load(s.volumes[i])
		s.table.index()
		if err := s.retry(ctx); err != nil {
			return err
		}
		s.table.free()
	}
	if last := len(s.volumes) - 1; last >= 0 {
		s.takeBack(last)
	} else {
		s.putAside()
	}
	for {
		s.closed = false
		if err := s.retry(ctx); err != nil {
			return err
		}
		s.putAside()
		if len(s.waiting) == 0 {
			return nil
		}
	}
}

// retry looks up the waiting ids in the table.
func (s *Space) retry(ctx context.Context) error {
	waiting, queues := s.waiting, make([]Queue, parallel.Workers(0))
	s.waiting = nil
	return parallel.For(ctx, len(queues), len(waiting), func(worker, i int) error {
		q := queues[worker] // a copy, so that the workers share no cache line
		q.MayWait = true
		for r := varint.NewReader(waiting[i].list); r.More(); {
			row := int(r.Uint())
			q.push(AsString(r.Bytes(r.Uint())), row)
		}
		s.Resolve(&q, waiting[i].refs)
		spill.Drop(s.table.room, &waiting[i].list)
		queues[worker] = q
		return nil
	})
}

func (s *Space) putAside() {
	s.volumes, s.closed = append(s.volumes, volume{spill.Clone(s.table.room, s.table.entries), s.table.count}), true
	s.table.free()
}

// takeBack moves the volumes from one on into the table, which is empty.
func (s *Space) takeBack(first int) {
	s.table.load(s.volumes[first:]...)
	s.table.index()
	for i := first; i < len(s.volumes); i++ {
		spill.Drop(s.table.room, &s.volumes[i].entries)
	}
	s.volumes, s.closed = s.volumes[:first], false
}

// joinVolumes is for a reader that needs each ref at once.
func (s *Space) joinVolumes() {
	if len(s.volumes) > 0 {
		s.takeBack(0)
	}
}

// Lookups yields functions that each return the refs of some of the integers that are ids. Just one knows each id.
func (s *Space) Lookups() iter.Seq[func(id int64) (Ref, bool)] {
	return func(yield func(func(int64) (Ref, bool)) bool) {
		first := true
		lookup := func(id int64) (Ref, bool) {
			if id >= 0 && id < DirectRefs {
				return Ref(id), first
			}
			text := strconv.FormatInt(id, 10)
			return s.table.search(text, s.table.hash(text))
		}
		more := yield(lookup)
		first = false
		for i := 0; i < len(s.volumes) && more; i++ {
			s.table.load(s.volumes[i])
			s.table.index()
			more = yield(lookup)
			s.table.free()
		}
	}
}

// inOrder visits the ids that are not direct, in the order of an index: text, then integers. It uses the space up.
func (s *Space) inOrder(ctx context.Context, visit func(r Ref, id value.Value)) error {
	room := s.table.room
	if len(s.volumes) == 0 {
		s.eachSorted(func(r Ref, id string) { visit(r, s.id(id)) })
		return nil
	}
	type cursor struct {
		volume
		offset int // of the next entry
		ref    Ref
		id     value.Value
	}
	advance := func(c *cursor) {
		r, text := c.entry(c.offset)
		c.ref, c.id, c.offset = r, s.id(text), c.offset+entryHeader+len(text)
	}
	var cursors []*cursor
	for _, v := range s.volumes {
		if err := ctx.Err(); err != nil {
			return err
		}
		s.table.load(v)
		c := &cursor{volume: volume{entries: v.entries[:0]}}
		s.eachSorted(c.append)
		advance(c)
		cursors = append(cursors, c)
	}
	s.volumes = nil
	for len(cursors) > 0 {
		least := slices.MinFunc(cursors, func(a, b *cursor) int { return value.Order(a.id, b.id) })
		visit(least.ref, least.id)
		if least.offset < len(least.entries) {
			advance(least)
		} else {
			spill.Free(room, least.entries)
			cursors = slices.DeleteFunc(cursors, func(c *cursor) bool { return c == least })
		}
	}
	return nil
}
