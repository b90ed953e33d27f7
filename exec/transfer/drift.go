package transfer

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"maps"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/literal"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// A file gets its types from its own cells, so one day's phone numbers may be integers and the next day's text, which
// would never be equal. The steps here keep one type for the ids of a label, and for a property of a label or type.

// conformIDs gives the ids that could be either, such as 7 and '7', the type that the stored ones have.
func (l *loader) conformIDs() error {
	if cmp.Or(l.indexes...) == "" {
		return nil
	}
	kinds, changed := make([]value.Kind, len(l.indexes)), map[string]value.Kind{}
	for class, index := range l.indexes {
		if index != "" {
			kinds[class] = l.kindOfNumerals(index)
		}
	}
	conform := func(place int, id value.Value) value.Value {
		switch want := kinds[l.classOf[place]]; {
		case want == value.KindString && id.Kind() == value.KindInt:
			return value.String(id.Plain())
		case want == value.KindInt && id.Kind() == value.KindString:
			return records.ParseID(id.Text())
		}
		return id
	}
	for place, id := range l.graph.IDs.All() {
		if other := conform(place, id); other.Kind() != id.Kind() {
			changed[l.classes[l.classOf[place]].home] = other.Kind()
		}
	}
	if len(changed) > 0 {
		l.graph.IDs.Replace(conform)
	}
	for _, label := range slices.Sorted(maps.Keys(changed)) {
		l.notef("ids such as 7 are stored with the type %s, as those of the %s nodes already are", changed[label], label)
	}
	return nil
}

// kindOfNumerals tells whether the ids in an index that are spelt as integers are integers or text.
// It returns null if there are none, or some of each.
func (l *loader) kindOfNumerals(index string) value.Kind {
	const mostChecked = 1000 // texts that start with a digit, such as hashes
	integers, texts, checked := false, false, 0
	for id := range l.tx.SeekFrom(index, value.Int(math.MinInt64)) {
		integers = id.Kind() == value.KindInt
		break
	}
	for id := range l.tx.SeekFrom(index, value.String("1")) {
		texts = id.Kind() == value.KindString && records.ParseID(id.Text()).Kind() == value.KindInt
		checked++
		if texts || checked == mostChecked || id.Kind() != value.KindString || id.Text() >= ":" {
			break
		}
	}
	switch {
	case integers == texts:
		return value.KindNull
	case integers:
		return value.KindInt
	}
	return value.KindString
}

// family is the kinds that a value can be equal to.
func family(kinds value.Type) value.Type {
	if kinds&value.TypeNumber != 0 {
		return kinds | value.TypeNumber
	}
	return kinds
}

// storedValue is a property of one node or relationship, and how to change it.
type storedValue struct {
	value.Value
	set func(value.Value) error
}

// collect lists stored values that are about to be changed one at a time.
func (l *loader) collect(values iter.Seq[storedValue]) (list []storedValue) {
	const bytesEach = 256
	for s := range values {
		l.room.Hold(bytesEach+int64(len(s.Text())), "the import, with the stored values that it converts,")
		list = append(list, s)
	}
	return list
}

// conformColumn makes a column agree with the stored values of its property. Integers become text beside text, which
// loses nothing, and so do dates beside dates with times. Stored values change only if the user asks for that;
// otherwise the load stops.
func (l *loader) conformColumn(path string, column *records.Column, values iter.Seq[storedValue]) error {
	incoming := family(column.Kinds)
	if incoming != value.TypeNumber && bits.OnesCount32(uint32(incoming)) != 1 {
		return nil // the file itself mixes types
	}
	var held value.Type
	var example value.Value
	for s := range values {
		if incoming.Accepts(s.Kind()) {
			return nil
		}
		held, example = held|s.Kind().Type(), s.Value
	}
	switch {
	case held == 0:
		return nil
	case held == value.TypeString && column.Kinds == value.TypeInt:
		column.Replace(func(_ int, v value.Value) value.Value { return value.String(v.Plain()) })
		l.notef("%s: %s is stored as text, as it already is elsewhere", path, column.Name)
		return nil
	case l.graph.Calendar.Widens(records.SoleKind(column.Kinds), records.SoleKind(held)):
		return l.widenTimes(path, column, records.SoleKind(held))
	}
	switch reader := stored.Reading(l.tx, column.Name); {
	case (column.KeptAsTimes || column.KeptAsText) && reader != "":
		return inputError(path, "%s is stored as %s, and the clustering %s reads it, so it cannot become %s",
			column.Name, held, reader, column.Kinds).
			WithHint("correct the column; or drop the clustering, import, and write it again for the new type")
	case column.KeptAsTimes:
		return l.retypeStored(path, column, values)
	case column.KeptAsText && slices.Contains(l.keyNames, column.Name) && mayBeRespelt(held, column):
		return inputError(path, "%s is stored as %s, such as %.60s, which as text may be spelt otherwise than here and so not match", column.Name, held, example).
			WithHint("correct the cells that are not %s, or first make the stored values text with SET", held)
	case column.KeptAsText:
		for _, s := range l.collect(values) {
			if err := s.set(value.String(s.Plain())); err != nil {
				return err
			}
		}
		l.notef("%s: the stored values of %s are now text too", path, column.Name)
		return nil
	}
	d := &drift{column: column, held: held, example: example}
	d.misfitRow, d.misfit = l.findMisfit(column, held)
	return d
}

// findMisfit returns the first cell that keeps a column of text from being the times or numbers that are stored.
func (l *loader) findMisfit(column *records.Column, held value.Type) (row int, cell value.Value) {
	if column.Kinds != value.TypeString {
		return 0, value.Null
	}
	for row, v := range column.All() {
		notTime := held&^value.TypeTemporal == 0 && l.graph.Calendar.Classify(v.Text()) == 0
		notNumber := held&^value.TypeNumber == 0 && literal.ParseNumber(v.Text()).IsNull()
		if notTime || notNumber {
			return row, v
		}
	}
	return 0, value.Null
}

// drift is a column whose type differs from that of the stored values.
type drift struct {
	column    *records.Column
	held      value.Type
	example   value.Value
	misfit    value.Value
	misfitRow int
}

func (d *drift) Error() string {
	cause := ""
	if !d.misfit.IsNull() {
		cause = fmt.Sprintf(", where it has %.60s", d.misfit)
	}
	return fmt.Sprintf("%s is %s here%s, but is already stored as %s, such as %.60s", d.column.Name, d.column.Kinds, cause, d.held, d.example)
}

// conformColumns reports all the columns that drift at once, so that one flag settles them. line gives a row's, or 0.
func (l *loader) conformColumns(path string, line func(row int) int, columns []*records.Column, valuesOf func(storage.KeyID) iter.Seq[storedValue]) error {
	var reasons, names, timed []string
	var timeKinds value.Type
	var misfit *drift // the first
	for _, column := range columns {
		key, known := l.tx.Key(column.Name)
		if !known {
			continue
		}
		err := l.conformColumn(path, column, valuesOf(key))
		if d, drifts := errors.AsType[*drift](err); drifts {
			reasons, names = append(reasons, d.Error()), append(names, column.Name)
			if misfit == nil && !d.misfit.IsNull() {
				misfit = d
			}
			if kinds := d.held | column.Kinds; kinds&value.TypeTemporal != 0 && kinds&^(value.TypeTemporal|value.TypeString|value.TypeNumber) == 0 && d.misfit.IsNull() {
				timed, timeKinds = append(timed, column.Name), timeKinds|kinds
			}
		} else if err != nil {
			return err
		}
	}
	if reasons == nil {
		return l.ctx.Err()
	}
	asText := fmt.Sprintf("use --text %s to make both the new values and the stored ones text", diag.ShellWord(strings.Join(names, ",")))
	hint, place := asText+"; or rename or correct the column", diag.Position{File: path}
	if misfit != nil {
		hint, place.Line = fmt.Sprintf("correct or empty cells such as %.60s; or %s", misfit.misfit, asText), line(misfit.misfitRow)
	}
	if timed != nil {
		hint = fmt.Sprintf("use --times %s%s to make both the new values and the stored ones times of one kind; or %s",
			diag.ShellWord(strings.Join(timed, ",")), zoneFlag(timeKinds), hint)
	}
	return diag.New(diag.Input, "", "%s", strings.Join(reasons, "; ")).At(place).WithHint("%s", hint)
}

// conformNodes compares a set's columns with the properties of the nodes that have its labels.
func (l *loader) conformNodes(set *records.Nodes) error {
	if len(set.Numbers) == 0 {
		return nil
	}
	var labels []storage.LabelID
	seen := make([]bool, len(l.classes))
	for _, place := range set.Numbers {
		if class := l.classOf[place]; !seen[class] && l.classes[class].home != "" {
			seen[class], labels = true, append(labels, l.tx.MakeLabel(l.classes[class].home))
		}
	}
	columns := slices.DeleteFunc(slices.Clone(set.Columns), func(c *records.Column) bool { // setProperty refuses these
		_, owned := stored.Owned(l.tx, c.Name, []storage.NodeID{l.nodes[set.Numbers[0]]})
		return owned
	})
	return l.conformColumns(set.Path, func(row int) int { return set.Lines[row] }, columns, func(key storage.KeyID) iter.Seq[storedValue] {
		return func(yield func(storedValue) bool) {
			left := l.tx.NodeKeyCount(key)
			for node := storage.NodeID(0); node < l.tx.NodeLimit() && left > 0; node++ {
				v := l.tx.NodeProperty(node, key)
				if v.IsNull() {
					continue
				}
				left--
				set := func(v value.Value) error {
					_, err := l.tx.SetNodeProperty(node, key, v)
					return err
				}
				if slices.ContainsFunc(labels, func(label storage.LabelID) bool { return l.tx.HasLabel(node, label) }) && !yield(storedValue{v, set}) {
					return
				}
			}
		}
	})
}

// conformEdges compares some rows' columns with the properties of the relationships that have their types.
// Weights are numbers whatever is stored.
func (l *loader) conformEdges(edges *records.Edges, rows *edgeRows) error {
	columns := slices.DeleteFunc(slices.Clone(rows.Columns), func(c *records.Column) bool { return c.Name == records.WeightProperty })
	if len(columns) == 0 || l.tx.RelCount() == 0 {
		return nil
	}
	types := l.storedTypes(rows)
	return l.conformColumns(edges.Path, edges.Lines.Of, columns, func(key storage.KeyID) iter.Seq[storedValue] {
		// One stored value is usually enough, and is likeliest to be found near the rows' own sources.
		return l.storedRelValues(key, types, slices.Min(rows.sources))
	})
}

// storedTypes lists those of some rows' types that stored relationships have.
func (l *loader) storedTypes(rows *edgeRows) []storage.TypeID {
	return slices.DeleteFunc(rows.typesIn(), func(t storage.TypeID) bool { return l.tx.TypeCount(t) == 0 })
}

// storedRelValues yields a property of the relationships of some types, going round the sources from start.
func (l *loader) storedRelValues(key storage.KeyID, types []storage.TypeID, start storage.NodeID) iter.Seq[storedValue] {
	return func(yield func(storedValue) bool) {
		var rels []storage.Rel
		limit := int(l.tx.NodeLimit())
		for i := 0; i < limit && len(types) > 0 && l.tx.RelKeyCount(key) > 0; i++ {
			rels = l.tx.AppendRels(rels[:0], storage.NodeID((int(start)+i)%limit), storage.Out, types)
			for _, rel := range rels {
				set := func(v value.Value) error {
					_, err := l.tx.SetRelProperty(rel, key, v)
					return err
				}
				if v := l.tx.RelProperty(rel.ID, key); !v.IsNull() && !yield(storedValue{v, set}) {
					return
				}
			}
		}
	}
}
