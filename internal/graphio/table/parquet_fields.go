package table

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/parquet-go/parquet-go"
	parquetformat "github.com/parquet-go/parquet-go/format"

	"github.com/cgdb/cgdb/internal/graphio/columnar"
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/literal"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/value"
)

// nesting is what a node of a Parquet schema makes of its members.
type nesting uint8

const (
	scalarNesting  nesting = iota
	wrapperNesting         // a level of a list or a map that adds nothing to its only member
	structNesting
	entryNesting // a map's key and value
)

// parquetField is a node of a schema. It puts its values together from those of its leaves, by their levels of definition
// and repetition (Melnik and others, "Dremel", 2010).
type parquetField struct {
	name                   string
	nesting                nesting
	members                []*parquetField
	leaves                 []*parquetLeaf
	repeated               bool
	definition, repetition int
	isJSON                 bool // it holds a map or a struct, which a property can hold only as text
}

// parquetFields returns the fields that become columns. A struct's members are columns, unless it is in a list or a map.
func parquetFields(file *parquet.File) []*parquetField {
	root := newParquetField(file.Root(), nil, parquetLeaves(file))
	var fields []*parquetField
	var flatten func(prefix string, members []*parquetField)
	flatten = func(prefix string, members []*parquetField) {
		for _, f := range members {
			if f.nesting == structNesting && !f.repeated {
				flatten(prefix+f.name+"_", f.members)
			} else {
				f.name = prefix + f.name
				fields = append(fields, f)
			}
		}
	}
	flatten("", root.members)
	return fields
}

func newParquetField(column, parent *parquet.Column, leaves []*parquetLeaf) *parquetField {
	f := &parquetField{name: column.Name(), repeated: column.Repeated(), definition: column.MaxDefinitionLevel(), repetition: column.MaxRepetitionLevel()}
	if column.Leaf() {
		leaf := leaves[column.Index()]
		leaf.convert, leaf.isBinary = fromParquet(column.Type(), leaf)
		f.leaves = []*parquetLeaf{leaf}
		return f
	}
	for _, child := range column.Columns() {
		member := newParquetField(child, column, leaves)
		f.members, f.leaves = append(f.members, member), append(f.leaves, member.leaves...)
	}
	isOldStruct := parent != nil && (f.name == "array" || f.name == parent.Name()+"_tuple") // in a list of two levels
	switch {
	case parent == nil:
	case len(f.members) == 1 && f.members[0].repeated && (isA[*parquetformat.ListType](column) || isA[*parquetformat.MapType](column)),
		len(f.members) == 1 && f.repeated && isA[*parquetformat.ListType](parent) && !isOldStruct:
		f.nesting, f.isJSON = wrapperNesting, f.members[0].isJSON
	case len(f.members) == 2 && f.repeated && isA[*parquetformat.MapType](parent):
		f.nesting, f.isJSON = entryNesting, true
	default:
		f.nesting, f.isJSON = structNesting, true
	}
	return f
}

func isA[T parquetformat.LogicalTypeValue](column *parquet.Column) bool {
	_, is := logicalType(column.Type()).(T)
	return is
}

func describeFields(fields []*parquetField) (notes []string) {
	for _, f := range fields {
		notes = NoteKeptAs(notes, f.name, f.isJSON, !f.isJSON && f.leaves[0].isBinary)
	}
	return notes
}

// NoteKeptAs adds a note for a column whose values no property can hold as they are.
func NoteKeptAs(notes []string, column string, isJSON, isBinary bool) []string {
	switch {
	case isJSON:
		return append(notes, "the column "+input.Excerpt(column)+" holds maps or structs, and is kept as JSON text")
	case isBinary:
		return append(notes, "the column "+input.Excerpt(column)+" holds bytes, and is kept as hexadecimal text")
	}
	return notes
}

// readRows fills a column from its row first.
func (f *parquetField) readRows(ctx context.Context, into *records.Column, first, rows int) error {
	read := f.readSome(ctx, into, first, math.MaxInt)
	if err := f.failure(); err != nil {
		return err
	}
	if read != rows {
		return f.wrongCount(read, rows)
	}
	return nil
}

// readSome is readRows for the field's next rows, up to most of them. It returns how many there were.
func (f *parquetField) readSome(ctx context.Context, into *records.Column, first, most int) int {
	row, lead := 0, f.leaves[0]
	for _, leaf := range f.leaves {
		leaf.ctx = ctx
	}
	for row < most && lead.more() {
		if f.nesting != scalarNesting || f.repeated {
			into.Set(first+row, f.read())
			row++
			continue
		}
		count := min(len(lead.pending), most-row)
		for _, v := range lead.pending[:count] { // the usual column, which needs no levels
			if !v.IsNull() {
				into.Set(first+row, lead.value(v))
			}
			row++
		}
		lead.pending = lead.pending[count:]
	}
	return row
}

// failure tells why the reading of the field has stopped short, if it has.
func (f *parquetField) failure() error {
	for _, leaf := range f.leaves {
		if leaf.err != nil {
			return columnar.Unreadable(f.name, leaf.err)
		}
	}
	return nil
}

func (f *parquetField) wrongCount(read, rows int) error {
	return fmt.Errorf("the column %s has %d of the file's %d rows", input.Excerpt(f.name), read, rows)
}

// read returns the field's next value, which for a repeated field is all its items.
func (f *parquetField) read() value.Value {
	lead := f.leaves[0]
	var items []value.Value
	switch {
	case !lead.more() || lead.pending[0].DefinitionLevel() < f.definition:
		for _, leaf := range f.leaves {
			leaf.take()
		}
		if !f.repeated {
			return value.Null
		}
	case !f.repeated:
		return f.readOne()
	default:
		items = append(items, f.readOne())
		for lead.more() && lead.pending[0].RepetitionLevel() == f.repetition {
			items = append(items, f.readOne())
		}
	}
	if !f.isJSON {
		return value.List(items)
	}
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = f.asJSON(item)
	}
	if f.nesting == entryNesting {
		return value.String("{" + strings.Join(texts, ", ") + "}")
	}
	return value.String("[" + strings.Join(texts, ", ") + "]")
}

func (f *parquetField) readOne() value.Value {
	switch f.nesting {
	case scalarNesting:
		return f.leaves[0].take()
	case wrapperNesting:
		return f.members[0].read()
	case entryNesting:
		key := literal.PlainText(f.members[0].read())
		return value.String(f.members[1].readMember(key))
	default:
		texts := make([]string, len(f.members))
		for i, member := range f.members {
			texts[i] = member.readMember(member.name)
		}
		return value.String("{" + strings.Join(texts, ", ") + "}")
	}
}

// readMember returns the field's next value as a member of a JSON object.
func (f *parquetField) readMember(key string) string {
	return string(literal.AppendJSON(nil, value.String(key))) + ": " + f.asJSON(f.read())
}

func (f *parquetField) asJSON(v value.Value) string {
	if f.isJSON && !v.IsNull() {
		return v.Text()
	}
	return string(literal.AppendJSON(nil, v))
}

// parquetLeaf reads one stored column, through all the row groups.
type parquetLeaf struct {
	element  *parquetformat.SchemaElement
	arrow    columnar.ArrowLeaf
	isMarked bool // under columnar.TimesKey
	convert  converter
	isBinary bool

	ctx             context.Context
	chunks          []parquet.ColumnChunk // those not yet finished
	reader          parquet.ColumnChunkValueReader
	buffer, pending []parquet.Value
	chunkEnded      bool
	err             error
}

func parquetLeaves(file *parquet.File) (leaves []*parquetLeaf) {
	schema := file.Metadata().Schema
	for i := range schema {
		if i > 0 && schema[i].Type.Valid && schema[i].NumChildren.V == 0 {
			leaves = append(leaves, &parquetLeaf{element: &schema[i]})
		}
	}
	for _, group := range file.RowGroups() {
		for i, chunk := range group.ColumnChunks() {
			leaves[i].chunks = append(leaves[i].chunks, chunk)
		}
	}
	if described := arrowLeaves(file); len(described) == len(leaves) {
		for i, arrow := range described {
			leaves[i].arrow = arrow
		}
	}
	marks := timeMarks(file)
	for i, path := range file.Schema().Columns() {
		zone, isMarked := marks[strings.Join(path, ".")]
		leaves[i].isMarked, leaves[i].arrow.Zone = isMarked, cmp.Or(zone, leaves[i].arrow.Zone)
	}
	return leaves
}

// more reports whether a value is pending, reading on if none is.
func (l *parquetLeaf) more() bool { return len(l.pending) > 0 || l.refill() }

func (l *parquetLeaf) refill() bool {
	for len(l.pending) == 0 {
		if l.reader != nil && (l.chunkEnded || l.err != nil) { // only now, as the last values were in its memory
			_ = l.reader.Close()
			l.reader, l.chunks = nil, l.chunks[1:]
		}
		if len(l.chunks) == 0 || l.err != nil {
			return false
		}
		if l.buffer == nil {
			l.buffer = make([]parquet.Value, 1024)
		}
		if l.reader == nil {
			l.reader = parquet.NewColumnChunkValueReader(l.chunks[0])
		}
		n, err := l.reader.ReadValues(l.buffer)
		l.pending, l.chunkEnded = l.buffer[:n], errors.Is(err, io.EOF)
		if err == nil || l.chunkEnded {
			err = l.ctx.Err()
		}
		l.err = err
	}
	return true
}

// take returns the next value, as a copy that outlives the page.
func (l *parquetLeaf) take() value.Value {
	if !l.more() {
		if l.err == nil {
			l.err = io.ErrUnexpectedEOF
		}
		return value.Null
	}
	stored := l.pending[0]
	l.pending = l.pending[1:]
	if stored.IsNull() {
		return value.Null
	}
	return columnar.Detached(l.value(stored))
}

// value converts a value that is not null.
func (l *parquetLeaf) value(stored parquet.Value) value.Value {
	v := l.convert(stored)
	if v.IsNull() && stored.Kind() == parquet.ByteArray {
		l.err = columnar.ErrNotUTF8
	} else if v.IsNull() {
		l.err = columnar.ErrNoSuchTime
	}
	return v
}
