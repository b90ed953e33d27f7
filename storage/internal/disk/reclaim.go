package disk

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/dgraph-io/badger/v4"
)

// A large generation gives back space a value log at a time. A survey finds the logs that hold least of what is in use.
// Ordinary commits then write those values again, a few at a time. An emptied log leaves the seal, and is deleted when
// the last view that may read it has gone. A crash at any point leaves it as a leftover, or still sealed and whole.
//
// Badger's own collector would write outside any commit, and delete the log before the seal had let go of it.

// fileBytes is what a log counts for besides its size, since every file slows each open.
const fileBytes = 8 << 20

// reclaiming is what is left to do of the last survey.
type reclaiming struct {
	dead [][]byte // the keys that nothing refers to
	logs []sparseLog
}

// sparseLog is a value log that is to be emptied.
type sparseLog struct {
	name       string
	size, live int64
	keys       [][]byte // those whose values may still be in it
}

func (l sparseLog) liveShare() float64 { return float64(l.live) / float64(l.size+fileBytes) }

// Survey plans what [Disk.Reclaim] will do, and reports whether that frees a value log. It must follow a commit.
// The records whose keys inUse rejects will be deleted, so it must never accept those keys again.
func (d *Disk) Survey(inUse func(key []byte) bool) (gainful bool, err error) {
	g := d.latest.generation
	if err := g.failed(); err != nil {
		return false, err
	}
	if err := g.makeRoom(weight{}); err != nil {
		return false, err
	}
	if err := g.compactFrom(2); err != nil {
		g.fail(err)
		return false, err
	}
	live, plan := map[string]int64{}, reclaiming{}
	d.latest.eachKey(func(item *badger.Item) {
		if !inUse(item.Key()) {
			plan.dead = append(plan.dead, item.KeyCopy(nil))
		} else if pointer, isLogged := pointerOf(item); isLogged {
			live[pointer.file] += pointer.size
		}
	})
	plan.logs = g.sparsestLogs(live)
	chosen := map[string]*sparseLog{}
	for i := range plan.logs {
		if plan.logs[i].live > 0 {
			chosen[plan.logs[i].name] = &plan.logs[i]
		}
	}
	if len(chosen) > 0 {
		d.latest.eachKey(func(item *badger.Item) {
			if pointer, _ := pointerOf(item); chosen[pointer.file] != nil && inUse(item.Key()) {
				chosen[pointer.file].keys = append(chosen[pointer.file].keys, item.KeyCopy(nil))
			}
		})
	}
	g.reclaiming = plan
	return len(plan.logs) > 0, nil
}

func (v *View) eachKey(visit func(*badger.Item)) {
	items := v.txn.NewIterator(badger.IteratorOptions{})
	defer items.Close()
	for items.Rewind(); items.Valid(); items.Next() {
		visit(items.Item())
	}
}

// sparsestLogs chooses enough logs to be worth the survey, and leaves the rest to grow sparser.
func (g *generation) sparsestLogs(live map[string]int64) (logs []sparseLog) {
	const mostLive, surveysForAll = 2.0 / 3, 16
	for _, file := range g.seal.files {
		log := sparseLog{name: file.name, size: file.size, live: live[file.name]}
		if isValueLog(file.name) && file.name != g.logs.values.name() && log.liveShare() <= mostLive {
			logs = append(logs, log)
		}
	}
	slices.SortFunc(logs, func(a, b sparseLog) int { return cmp.Compare(a.liveShare(), b.liveShare()) })
	room := max(g.bytes/surveysForAll, LogBytes/2)
	for i, log := range logs {
		if room -= log.live; room < 0 {
			return logs[:max(i, 1)]
		}
	}
	return logs
}

// Reclaiming reports whether the last survey has left something to do.
func (d *Disk) Reclaiming() bool {
	plan := &d.latest.generation.reclaiming
	return len(plan.dead)+len(plan.logs) > 0
}

// Reclaim goes on with the last survey's plan until it has written about so many bytes, and returns how many it did.
// No value changes. An error ends the plan.
func (d *Disk) Reclaim(most int64) (written int64, err error) {
	g := d.latest.generation
	plan := g.reclaiming
	g.reclaiming = reclaiming{}
	var emptied []string
	for written < most && len(plan.dead)+len(plan.logs) > 0 {
		var batch []Record
		var w weight
		for w.bytes < min(most-written, batchBytes) && w.treeBytes < maxTxnTreeBytes/2 && len(plan.dead)+len(plan.logs) > 0 {
			record, err := plan.next(d.latest, &emptied)
			if err != nil {
				return written, err
			}
			if record.Key != nil {
				batch, w = append(batch, record), w.with(record)
			}
		}
		if err := d.Commit(batch); err != nil {
			return written, err
		}
		written += w.bytes
	}
	if err := g.unseal(emptied, d.latest.version); err != nil {
		return written, err
	}
	g.reclaiming = plan
	return written, nil
}

// next takes one step of the plan, and returns the record to write for it, if there is one.
func (p *reclaiming) next(view *View, emptied *[]string) (Record, error) {
	if len(p.dead) > 0 {
		key := p.dead[0]
		p.dead = p.dead[1:]
		return Record{Key: key}, nil
	}
	log := &p.logs[0]
	if len(log.keys) == 0 {
		*emptied, p.logs = append(*emptied, log.name), p.logs[1:]
		return Record{}, nil
	}
	key := log.keys[0]
	log.keys = log.keys[1:]
	item, err := view.txn.Get(key)
	if errors.Is(err, badger.ErrKeyNotFound) {
		return Record{}, nil
	}
	if err != nil {
		return Record{}, err
	}
	pointer, _ := pointerOf(item)
	if pointer.file != log.name {
		return Record{}, nil
	}
	frame, err := view.generation.readLogged(nil, pointer, parseLogEntry)
	if err != nil {
		return Record{}, Damaged("record %x cannot be read", key)
	}
	return Record{Key: key, Value: frame, framed: true}, nil
}

// unseal takes out of the seal some logs that no view from version on reads.
func (g *generation) unseal(logs []string, version uint64) error {
	if len(logs) == 0 {
		return nil
	}
	for _, name := range logs {
		g.emptied[name] = version
		delete(g.synced, name)
	}
	g.reclaimed = version
	if err := g.checkpoint(); err != nil {
		g.fail(err)
	}
	return g.failed()
}

// DeleteEmptied deletes the logs that [Disk.Reclaim] has emptied, as far as no view may read them.
func (d *Disk) DeleteEmptied() {
	g := d.latest.generation
	if len(g.emptied) == 0 || g.failed() != nil {
		return
	}
	g.versionsMu.Lock()
	oldest := slices.Min(slices.Collect(maps.Keys(g.versions)))
	g.versionsMu.Unlock()
	for name, version := range g.emptied {
		// One that cannot be deleted stays out of the seal, so the close or the next open removes it.
		if version <= oldest && deleteValueLog(g.db, name) == nil {
			delete(g.emptied, name)
		}
	}
}
