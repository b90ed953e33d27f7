package columnar

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/cgdb/cgdb/internal/value"
)

// Parquet has no durations, and no zones but UTC. Arrow keeps them in a schema of its own, in the file's metadata,
// which pandas and Polars follow. The Arrow library would read and write it, but is too large to link for that alone.

// ArrowSchemaKey names that schema in the metadata.
const ArrowSchemaKey = "ARROW:schema"

// The numbers of the fields of tables, and of types, in Arrow's Message.fbs and Schema.fbs.
const (
	messageVersion, messageHeaderKind, messageHeader = 0, 1, 2
	schemaFields                                     = 1
	fieldName, fieldNullable, fieldTypeKind          = 0, 1, 2
	fieldType, fieldChildren                         = 3, 5
	typeUnit, typeWidth, typeZone                    = 0, 1, 1

	version5, schemaHeader = 4, 1
	microsUnit, nanosUnit  = 2, 3
	messageStart           = "\xff\xff\xff\xff"
)

var arrowTypes = map[value.Kind]byte{
	value.KindNull: 1, value.KindInt: 2, value.KindFloat: 3, value.KindString: 5, value.KindBool: 6, value.KindDate: 8, value.KindLocalTime: 9,
	value.KindLocalDateTime: 10, value.KindDateTime: 10, value.KindList: 12, value.KindMap: 13, value.KindDuration: 18,
}

func encodeArrowSchema(fields []Field) string {
	b := flatbuffers.NewBuilder(0)
	list := buildFields(b, fields)
	b.StartObject(schemaFields + 1)
	b.PrependUOffsetTSlot(schemaFields, list, 0)
	schema := b.EndObject()
	b.StartObject(messageHeader + 1)
	b.PrependInt16Slot(messageVersion, version5, 0)
	b.PrependByteSlot(messageHeaderKind, schemaHeader, 0)
	b.PrependUOffsetTSlot(messageHeader, schema, 0)
	b.Finish(b.EndObject())
	message := b.FinishedBytes()
	message = append(message, make([]byte, -len(message)&7)...)
	framed := binary.LittleEndian.AppendUint32([]byte(messageStart), uint32(len(message)))
	return base64.StdEncoding.EncodeToString(append(framed, message...))
}

func buildFields(b *flatbuffers.Builder, fields []Field) flatbuffers.UOffsetT {
	built := make([]flatbuffers.UOffsetT, len(fields))
	for i, f := range fields {
		name, children, details := b.CreateString(f.Name), buildFields(b, f.Members), buildType(b, f.Type)
		b.StartObject(fieldChildren + 1)
		b.PrependUOffsetTSlot(fieldName, name, 0)
		b.PrependBoolSlot(fieldNullable, true, false)
		b.PrependByteSlot(fieldTypeKind, arrowTypes[f.Kind], 0)
		b.PrependUOffsetTSlot(fieldType, details, 0)
		b.PrependUOffsetTSlot(fieldChildren, children, 0)
		built[i] = b.EndObject()
	}
	return b.CreateVectorOfTables(built)
}

func buildType(b *flatbuffers.Builder, t Type) flatbuffers.UOffsetT {
	const bitWidth, isSigned, precision, double, days, noDefault = 0, 1, 0, 2, 0, -1
	unit := int16(microsUnit)
	if t.Nanos {
		unit = nanosUnit
	}
	zone := b.CreateString(t.Zone)
	b.StartObject(2)
	switch t.Kind {
	case value.KindInt:
		b.PrependInt32Slot(bitWidth, 64, noDefault)
		b.PrependBoolSlot(isSigned, true, false)
	case value.KindFloat:
		b.PrependInt16Slot(precision, double, noDefault)
	case value.KindDate:
		b.PrependInt16Slot(typeUnit, days, noDefault)
	case value.KindLocalTime:
		b.PrependInt16Slot(typeUnit, unit, noDefault)
		b.PrependInt32Slot(typeWidth, 64, noDefault)
	case value.KindDateTime:
		b.PrependInt16Slot(typeUnit, unit, noDefault)
		b.PrependUOffsetTSlot(typeZone, zone, 0)
	case value.KindLocalDateTime, value.KindDuration:
		b.PrependInt16Slot(typeUnit, unit, noDefault)
	default:
	}
	return b.EndObject()
}

// ArrowLeaf is what Arrow's schema adds to that of Parquet about one stored column.
type ArrowLeaf struct {
	PerSecond int64  // a duration's units in a second, and otherwise 0
	Zone      string // a timestamp's, if it has one
	IsLocal   bool   // it is a timestamp with no zone
}

// ArrowLeaves reads a schema of at most some fields, a limit that keeps a damaged one from leading in circles.
// It may panic on one that is damaged in other ways.
func ArrowLeaves(encoded string, most int) (leaves []ArrowLeaf) {
	message, err := base64.StdEncoding.DecodeString(encoded)
	message = bytes.TrimPrefix(message, []byte(messageStart))
	if err != nil || len(message) < 8 {
		return nil
	}
	message = message[4:] // its length
	var visit func(parent flatbuffers.Table, field int) (children int)
	visit = func(parent flatbuffers.Table, field int) (children int) {
		list := offsetOf(parent, field)
		for ; list != 0 && children < parent.VectorLen(list) && most > 0; children++ {
			most--
			child := flatbuffers.Table{Bytes: message, Pos: parent.Indirect(parent.Vector(list) + flatbuffers.UOffsetT(4*children))}
			if visit(child, fieldChildren) == 0 {
				leaves = append(leaves, readLeaf(child))
			}
		}
		return children
	}
	visit(memberOf(flatbuffers.Table{Bytes: message, Pos: flatbuffers.GetUOffsetT(message)}, messageHeader), schemaFields)
	return leaves
}

func readLeaf(field flatbuffers.Table) ArrowLeaf {
	const millisUnit = 1
	switch field.GetByteSlot(slotOf(fieldTypeKind), 0) {
	case arrowTypes[value.KindDuration]:
		details := memberOf(field, fieldType)
		return ArrowLeaf{PerSecond: []int64{1, 1e3, 1e6, 1e9}[details.GetInt16Slot(slotOf(typeUnit), millisUnit)]}
	case arrowTypes[value.KindDateTime]:
		details := memberOf(field, fieldType)
		if at := offsetOf(details, typeZone); at != 0 {
			return ArrowLeaf{Zone: details.String(details.Pos + at)}
		}
		return ArrowLeaf{IsLocal: true}
	}
	return ArrowLeaf{}
}

// slotOf returns the place of a field in its table's index, which starts with two sizes.
func slotOf(field int) flatbuffers.VOffsetT { return flatbuffers.VOffsetT(4 + 2*field) }

func offsetOf(t flatbuffers.Table, field int) flatbuffers.UOffsetT {
	return flatbuffers.UOffsetT(t.Offset(slotOf(field)))
}

func memberOf(t flatbuffers.Table, field int) (member flatbuffers.Table) {
	t.Union(&member, offsetOf(t, field))
	return member
}
