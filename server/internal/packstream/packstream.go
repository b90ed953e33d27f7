// Package packstream turns the values that cgdb gives and takes into PackStream, with the structures of Bolt 5, and
// back. What [Append] writes for a value of a row, [Decode] gives back exactly.
//
// encode.go and decode.go have the plain types, graph.go the nodes, relationships and paths, and temporal.go the
// dates, times and durations.
package packstream

// Markers, the first byte of a value. The low four bits of a tiny one hold its size. A sized one is followed by one
// byte of size, the marker after it by two, and the next by four.
const (
	tinyString = 0x80
	tinyList   = 0x90
	tinyMap    = 0xA0
	tinyStruct = 0xB0

	markerNull  = 0xC0
	markerFloat = 0xC1
	markerFalse = 0xC2
	markerTrue  = 0xC3
	markerInt8  = 0xC8
	markerInt16 = 0xC9
	markerInt32 = 0xCA
	markerInt64 = 0xCB

	sizedBytes  = 0xCC
	sizedString = 0xD0
	sizedList   = 0xD4
	sizedMap    = 0xD8

	minTinyInt = -16 // from here to 127, an integer is its own marker
)

// The tags of structures.
const (
	tagNode          = 'N'
	tagRelationship  = 'R'
	tagUnbound       = 'r' // a relationship in a path, without its ends
	tagPath          = 'P'
	tagDate          = 'D'
	tagLocalTime     = 't'
	tagTime          = 'T'
	tagLocalDateTime = 'd'
	tagDateTime      = 'I'
	tagNamedDateTime = 'i'
	tagDuration      = 'E'
	tagPoint2D       = 'X'
	tagPoint3D       = 'Y'
)

// maxDepth bounds the stack. It is the language's limit on nesting, with room for a message around the value and a
// path's properties inside it.
const maxDepth = 1100
