package proctest

import (
	"strconv"
	"testing"

	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

func TestCheckFindsADamagedHistory(t *testing.T) {
	for want, damage := range map[string]func(records storage.Array){
		"is missing":               func(records storage.Array) { records.Set(1, value.Null) },
		"which it did not have":    func(records storage.Array) { records.Set(1, withLastByte(records.Get(1), 9)) },
		"communities are recorded": func(records storage.Array) { records.Set(1, records.Get(0)) },
	} {
		db := open(t, triangles)
		db.call("components.write", "c", config{"live": true})
		db.add("2-3")
		db.check(db.verify())
		db.write(func(tx *storage.Tx) { damage(tx.Array("clustering/0/history/1/records")) })
		db.failed(want, db.verify())
	}
}

func withLastByte(v value.Value, last rune) value.Value {
	return value.String(v.Text()[:len(v.Text())-1] + string(last))
}

func TestALongHistoryLeavesNothingBehind(t *testing.T) {
	db := open(t, triangles)
	db.call("components.write", "c", config{"live": true, "history": 10})
	for node := range 1500 {
		name := strconv.Itoa(node + 6)
		db.add(name)
		db.remove(name)
	}
	db.check(db.verify())
	db.write(func(tx *storage.Tx) {
		for name, most := range map[string]int{"history/1/records": 0, "deleted": 5, "lifetimes": 0} {
			if entries := tx.Array("clustering/0/" + name).Len(); entries > most {
				t.Errorf("%s has %d entries", name, entries)
			}
		}
	})
}

func TestBirthsAndTurnoverOutlastTheHistory(t *testing.T) {
	db := open(t, triangles)
	db.call("components.write", "c", config{"live": true, "history": 1})
	db.add("6-7")
	db.add("7-8 7-9")
	db.remove("6")
	db.add("0-10")
	tx := must(db.store.Read())
	defer tx.Rollback()
	c := must(must(stored.Read(db.ctx, tx)).Find("c"))
	for id, want := range []struct {
		size     int
		born     int64
		turnover float64
	}{{4, 1, 0.25}, {3, 1, 0}, {3, 2, 1}} {
		if born, turnover := c.Lifetime(int64(id), want.size); born != want.born || turnover != want.turnover {
			t.Errorf("community %d was born in version %d, with a turnover of %v; want %v", id, born, turnover, want)
		}
	}
}
