// Package wire is what the holder of a database and its clients say to each other: frames (frame.go), their headers
// (messages.go, json.go) and errors (errors.go). docs/internals/protocol.md describes the protocol.
package wire

import (
	"bufio"
	"encoding/binary"
	"io"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/cgdb/cgdb/internal/diag"
)

// Version is that of the protocol. Both ends must have the same.
const Version = 1

// Piece is the most bulk data that is put in one frame.
const Piece = 1 << 20

// Kind is the first byte of a frame.
type Kind byte

// What a client sends. It may also answer with [Failed].
const (
	Start  Kind = 'Q' // a Request
	Cancel Kind = 'X' // stop the latest request
	Answer Kind = 'A' // to Input or File
)

// What the holder sends. Each request ends with one Done or Failed.
const (
	Columns  Kind = 'C' // a Heading
	Rows     Kind = 'R' // the next bytes of the rows
	Output   Kind = 'O' // the next bytes for the path "-"
	Progress Kind = 'P' // a Stage
	Input    Kind = 'I' // asks for the next bytes of a Stream
	File     Kind = 'F' // asks for something to be done with one of the client's files
	Done     Kind = 'D' // an Outcome
	Failed   Kind = 'E' // an Outcome with an error
)

// Frame is one message. Its header is JSON, or empty.
type Frame struct {
	Kind         Kind
	Header, Body []byte
}

// prefixBytes is the size of the kind and the two lengths that start a frame.
const prefixBytes = 9

// NewFrame makes a frame with a header, unless that is nil.
func NewFrame(kind Kind, header any, body []byte) (f Frame, err error) {
	f = Frame{Kind: kind, Body: body}
	if header != nil {
		f.Header, err = Marshal(header)
	}
	return f, err
}

// Size is what a bound on messages applies to.
func (f Frame) Size() int { return len(f.Header) + len(f.Body) }

// Append adds the frame's bytes to dst.
func (f Frame) Append(dst []byte) []byte {
	dst = append(dst, byte(f.Kind))
	dst = binary.LittleEndian.AppendUint32(dst, uint32(len(f.Header)))
	dst = binary.LittleEndian.AppendUint32(dst, uint32(len(f.Body)))
	return append(append(dst, f.Header...), f.Body...)
}

// TooLarge is the error for a message past the bound.
func TooLarge(size, bound int64) error {
	return diag.New(diag.Limit, "", "a message of %s is more than the %s that the database's holder takes",
		humanize.IBytes(uint64(size)), humanize.IBytes(uint64(bound))).
		WithHint("send the data in parts, or import it")
}

// Reader reads frames.
type Reader struct {
	from  *bufio.Reader
	bound int64
	room  []byte
}

// NewReader returns a reader that refuses a frame larger than bound, unless that is 0.
func NewReader(from io.Reader, bound int) *Reader {
	return &Reader{from: bufio.NewReaderSize(from, 16<<10), bound: int64(bound)}
}

// Read returns the next frame, which is valid until the next call unless [Reader.Keep] is called.
func (r *Reader) Read() (Frame, error) {
	prefix, err := r.from.Peek(prefixBytes)
	if err != nil {
		return Frame{}, err
	}
	kind, header := Kind(prefix[0]), int64(binary.LittleEndian.Uint32(prefix[1:]))
	size := header + int64(binary.LittleEndian.Uint32(prefix[5:]))
	if r.bound > 0 && size > r.bound {
		return Frame{}, TooLarge(size, r.bound)
	}
	_, _ = r.from.Discard(prefixBytes) // they are in the buffer
	r.room = slices.Grow(r.room[:0], int(size))[:size]
	_, err = io.ReadFull(r.from, r.room)
	return Frame{Kind: kind, Header: r.room[:header], Body: r.room[header:]}, err
}

// Keep leaves the last frame to the caller.
func (r *Reader) Keep() { r.room = nil }
