package transfer

import (
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/literal"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/graphio/timetext"
	"github.com/cgdb/cgdb/internal/temporal"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// A key that misses its relationship makes a duplicate, so a key matches wherever a person would call it the same.

// mergeKey is a property that must match. At gives the identity of a row's value.
type mergeKey struct {
	storage.RelColumn
	identity func(value.Value) value.Value
}

// of returns the key for some other rows.
func (key mergeKey) of(rows storage.RelBatch) mergeKey {
	at := columnOf(rows, key.Key).At
	key.At = func(row int) value.Value { return key.identity(at(row)) }
	return key
}

// columnOf returns a property of some rows, even if none has it.
func columnOf(rows storage.RelBatch, key storage.KeyID) storage.RelColumn {
	if i := slices.IndexFunc(rows.Properties, func(c storage.RelColumn) bool { return c.Key == key }); i >= 0 {
		return rows.Properties[i]
	}
	return storage.RelColumn{Key: key, At: func(int) value.Value { return value.Null }}
}

// nameKeys spells a set's keys as the stored relationships or the earlier files do, if only the letters' case differs.
func (l *loader) nameKeys(edges *records.Edges, rows *edgeRows) error {
	if len(edges.MergeOn) == 0 {
		return nil
	}
	types := l.storedTypes(rows)
	for i, name := range edges.MergeOn {
		var spellings []string
		for key, other := range l.tx.KeyNames() {
			isSpelling := other == name || strings.EqualFold(other, name) && edges.Find(other) == nil
			if isSpelling && (slices.Contains(l.keyNames, other) || l.isStored(storage.KeyID(key), types)) {
				spellings = append(spellings, other)
			}
		}
		switch {
		case len(spellings) > 1:
			return inputError(edges.Path, "--merge-on names %s, but the relationships have both %s and %s", name, spellings[0], spellings[1]).
				WithHint("move the values of one property to the other with SET and REMOVE")
		case len(spellings) == 0 && len(types) > 0:
			l.notef("%s: no stored relationship of this type has %s, so no row with a value for it matches one", edges.Path, name)
		case len(spellings) == 1 && spellings[0] != name:
			edges.MergeOn[i] = spellings[0]
			if column := edges.Find(name); column != nil {
				column.Name = spellings[0]
			}
			l.notef("%s: %s is stored as %s, as it already is elsewhere", edges.Path, name, spellings[0])
		}
	}
	l.keyNames = append(l.keyNames, edges.MergeOn...)
	return nil
}

func (l *loader) isStored(key storage.KeyID, types []storage.TypeID) bool {
	for range l.storedRelValues(key, types, 0) {
		return true
	}
	return false
}

// makeKeys returns the keys of the rows of all the files, to be read through [mergeKey.of].
func (l *loader) makeKeys(rows *edgeRows) (keys []mergeKey, err error) {
	slices.Sort(l.keyNames)
	for _, name := range slices.Compact(l.keyNames) {
		column := columnOf(rows.batch(l.tx), l.tx.MakeKey(name))
		identity, err := l.chooseIdentity(rows, column)
		if err != nil {
			return nil, err
		}
		keys = append(keys, mergeKey{storage.RelColumn{Key: column.Key}, identity})
	}
	return keys, nil
}

// chooseIdentity returns how to compare a key. Text is read as times only if some row's text is one.
func (l *loader) chooseIdentity(rows *edgeRows, column storage.RelColumn) (func(value.Value) value.Value, error) {
	calendar := l.graph.Calendar
	var survey timetext.Survey
	doubtful := -1
	for row := range rows.sources {
		v := column.At(row)
		if v.Kind().IsTemporal() {
			return calendar.Identity, nil
		}
		if v.Kind() == value.KindString {
			facts := calendar.Classify(v.Text())
			if facts != 0 {
				survey.Add(facts, 0, v.Text())
			}
			if facts.InDoubt() {
				doubtful = row
			}
		}
	}
	if survey.Times == 0 {
		return func(v value.Value) value.Value { return v }, nil
	}
	if calendar.Order == "" {
		calendar.Order = survey.ProvenOrder()
	}
	if doubtful >= 0 && calendar.Order == "" && l.storesISODates(column.Key, rows) {
		return nil, inputError(l.positionOf(doubtful).File, "cannot match %s in %s with the stored dates, as its day or its month may come first",
			column.At(doubtful), l.tx.KeyNames()[column.Key]).WithHint("use --date-order dmy, mdy or ymd")
	}
	return calendar.Identity, nil
}

// storesISODates looks for the text that --text makes of stored dates, which no longer shows how a file spelt them.
func (l *loader) storesISODates(key storage.KeyID, rows *edgeRows) bool {
	checked := 0
	for s := range l.storedRelValues(key, l.storedTypes(rows), slices.Min(rows.sources)) {
		if m, ok := temporal.Recognize(s.Plain()); ok && m.Kind.HasDate() {
			return true
		}
		checked++
		if checked == mostSampled {
			break
		}
	}
	return false
}

// mayBeRespelt reports whether stored values of some kinds, once they are text, may fail to match the cells of a key that
// gave them: 1.50 becomes '1.5', and a Unix time a date. Integers keep their spelling, and times match in any.
func mayBeRespelt(held value.Type, column *records.Column) bool {
	if held&^(value.TypeInt|value.TypeTemporal) != 0 {
		return true
	}
	for _, v := range column.All() {
		if held&value.TypeTemporal != 0 && !literal.ParseNumber(v.Plain()).IsNull() {
			return true
		}
	}
	return false
}

func inputError(path, format string, args ...any) *diag.Error {
	return diag.New(diag.Input, "", format, args...).At(diag.Position{File: path})
}
