package bolt

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"net"
	"slices"

	"github.com/cgdb/cgdb/internal/memory"
	"github.com/cgdb/cgdb/server/internal/packstream"
)

// The tags of requests.
const (
	tagHello     = 0x01
	tagGoodbye   = 0x02
	tagReset     = 0x0F
	tagRun       = 0x10
	tagBegin     = 0x11
	tagCommit    = 0x12
	tagRollback  = 0x13
	tagDiscard   = 0x2F
	tagPull      = 0x3F
	tagTelemetry = 0x54
	tagRoute     = 0x66
	tagLogon     = 0x6A
	tagLogoff    = 0x6B
)

// The tags of replies.
const (
	tagSuccess = 0x70
	tagRecord  = 0x71
	tagIgnored = 0x7E
	tagFailure = 0x7F
)

const (
	magic        = "\x60\x60\xB0\x17"
	majorVersion = 5
	newestMinor  = 4

	maxChunk = math.MaxUint16
	// bufferBytes of replies are sent without waiting for more.
	bufferBytes = 64 << 10
)

// wire carries messages. One goroutine may read while another writes.
type wire struct {
	socket net.Conn
	in     *bufio.Reader
	out    []byte
	broken error // from the first write that failed

	memory *memory.Job // holds the large messages that have been received and not yet answered; it may be nil
}

func newWire(socket net.Conn) *wire { return &wire{socket: socket, in: bufio.NewReader(socket)} }

// handshake agrees on a minor version. A client makes four offers, the best first. Each has a major version, a minor
// one, and how many minor versions before that will also do.
func (w *wire) handshake() (minor int, agreed bool) {
	var opening [len(magic)]byte
	if _, err := io.ReadFull(w.in, opening[:]); err != nil || string(opening[:]) != magic {
		return 0, false
	}
	var offers [16]byte
	if _, err := io.ReadFull(w.in, offers[:]); err != nil {
		return 0, false
	}
	for offer := range slices.Chunk(offers[:], 4) {
		older, newest, major := int(offer[1]), int(offer[2]), offer[3]
		if major == majorVersion && newest-older <= newestMinor {
			minor = min(newest, newestMinor)
			w.out = append(w.out, 0, 0, byte(minor), major)
			return minor, w.flush() == nil
		}
	}
	w.out = append(w.out, 0, 0, 0, 0)
	return 0, false
}

var errTooLong = errors.New("the message is too long")

// claimFor is what a message of some length takes from the budget. Small ones, such as ROLLBACK, are never refused.
func claimFor(length int) int64 { return int64(max(length-bufferBytes, 0)) }

// receive reads the chunks of a message, whose claim the caller must give back. After errTooLong or a refusal by the
// budget, skip finds the next message.
func (w *wire) receive(limit int) (_ []byte, err error) {
	var message []byte
	defer func() {
		if err != nil {
			w.memory.Give(claimFor(len(message)))
		}
	}()
	for {
		size, err := w.peekChunk()
		switch {
		case err != nil:
			return nil, err
		case len(message)+size > limit:
			return nil, errTooLong
		}
		if more := claimFor(len(message)+size) - claimFor(len(message)); more > 0 {
			if err := w.memory.Take(more, "the message"); err != nil {
				return nil, err
			}
		}
		_, _ = w.in.Discard(2)             // they have been peeked at
		if size == 0 && len(message) > 0 { // an empty chunk alone only keeps the connection alive
			return message, nil
		}
		start := len(message)
		message = slices.Grow(message, size)[:start+size]
		if _, err := io.ReadFull(w.in, message[start:]); err != nil {
			return nil, err
		}
	}
}

// skip drops the rest of a message.
func (w *wire) skip() error {
	for {
		size, err := w.peekChunk()
		if err == nil {
			_, err = w.in.Discard(2 + size)
		}
		if err != nil || size == 0 {
			return err
		}
	}
}

// pending reports, without waiting, whether another message has begun to arrive.
func (w *wire) pending() bool {
	if w.in.Buffered() < 2 {
		return false
	}
	size, _ := w.peekChunk()
	return size > 0
}

func (w *wire) peekChunk() (size int, err error) {
	header, err := w.in.Peek(2)
	if err != nil {
		return 0, err
	}
	return int(binary.BigEndian.Uint16(header)), nil
}

// send adds a message to those that wait for flush. It fails only for a value that cannot be written.
func (w *wire) send(tag byte, fields ...any) error {
	start := len(w.out)
	out, err := packstream.AppendMessage(append(w.out, 0, 0), tag, fields...)
	if err != nil {
		return err
	}
	if message := out[start+2:]; len(message) <= maxChunk {
		binary.BigEndian.PutUint16(out[start:], uint16(len(message)))
	} else {
		out = out[:start]
		for chunk := range slices.Chunk(slices.Clone(message), maxChunk) {
			out = append(binary.BigEndian.AppendUint16(out, uint16(len(chunk))), chunk...)
		}
	}
	out = append(out, 0, 0)
	w.out = out
	return nil
}

func (w *wire) full() bool { return len(w.out) >= bufferBytes }

func (w *wire) flush() error {
	if len(w.out) > 0 && w.broken == nil {
		_, w.broken = w.socket.Write(w.out)
	}
	w.out = w.out[:0]
	if cap(w.out) > 4*bufferBytes { // an idle connection should not keep the room of its largest row
		w.out = nil
	}
	return w.broken
}
