// Package lend lets the holder of a database use a client's files, which only the client opens. [Borrowed] is the
// holder's end, and [Lender] the client's.
package lend

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/cgdb/cgdb/internal/filesystem"
	"github.com/cgdb/cgdb/internal/wholefile"
	"github.com/cgdb/cgdb/server/internal/wire"
)

// question is the header of a File frame. Each op is a method of a filesystem.System, on a path, or of what that opened.
type question struct {
	Op     string `json:"op"`
	Path   string `json:"path"`
	Handle int    `json:"handle"`
	Offset int64  `json:"offset"`
	Size   int    `json:"size"`
}

// answer is the header of its Answer. A read that gives no bytes, or a readAt that gives too few, has met the end.
type answer struct {
	Handle int             `json:"handle"`
	Info   filesystem.Info `json:"info"`
	Names  []string        `json:"names"`
	Path   string          `json:"path"`
}

// Lender does what the holder asks during one request.
type Lender struct {
	files   filesystem.System
	reading map[int]filesystem.File
	writing map[int]wholefile.Draft
	handles int
	room    []byte
}

// NewLender returns a lender of some files. Close it when the request ends.
func NewLender(files filesystem.System) *Lender {
	return &Lender{files: files, reading: map[int]filesystem.File{}, writing: map[int]wholefile.Draft{}}
}

// Close closes what is open, and discards the files that were not published.
func (l *Lender) Close() {
	for _, file := range l.reading {
		_ = file.Close()
	}
	for _, draft := range l.writing {
		draft.Discard()
	}
}

// Answer returns the answer to a File frame, which is valid until the next call.
func (l *Lender) Answer(asked wire.Frame) wire.Frame {
	var q question
	if err := wire.Unmarshal(asked.Header, &q); err != nil {
		return wire.Refusal(err)
	}
	var a answer
	var data []byte
	var err error
	if file, found := l.reading[q.Handle]; found {
		data, err = l.onFile(file, q)
	} else if draft, found := l.writing[q.Handle]; found {
		err = l.onDraft(draft, q, asked.Body)
	} else {
		a, err = l.onPath(q)
	}
	if err != nil {
		return wire.Refusal(err)
	}
	answered, _ := wire.NewFrame(wire.Answer, a, data) // it holds only text and numbers
	return answered
}

func (l *Lender) onPath(q question) (a answer, err error) {
	switch q.Op {
	case "stat":
		a.Info, err = l.files.Stat(q.Path)
	case "list":
		a.Names, err = l.files.List(q.Path)
	case "fromTop":
		a.Path = l.files.FromTop(q.Path)
	case "open":
		file, err := l.files.Open(q.Path)
		if err != nil {
			return a, err
		}
		l.handles++
		l.reading[l.handles], a.Handle, a.Info = file, l.handles, file.Info()
	case "create":
		draft, err := l.files.Create(q.Path)
		if err != nil {
			return a, err
		}
		l.handles++
		l.writing[l.handles], a.Handle = draft, l.handles
	default:
		err = unknown(q)
	}
	return a, err
}

func (l *Lender) onFile(file filesystem.File, q question) (data []byte, err error) {
	size, n := min(max(q.Size, 0), wire.Piece), 0
	l.room = slices.Grow(l.room[:0], size)[:size]
	switch q.Op {
	case "read":
		n, err = file.Read(l.room)
	case "readAt":
		n, err = file.ReadAt(l.room, q.Offset)
	case "close":
		delete(l.reading, q.Handle)
		err = file.Close()
	default:
		err = unknown(q)
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return l.room[:n], err
}

func (l *Lender) onDraft(draft wholefile.Draft, q question, data []byte) (err error) {
	switch q.Op {
	case "write":
		_, err = draft.Write(data)
	case "finish":
		err = draft.Finish()
	case "publish":
		err = draft.Publish()
	case "discard":
		delete(l.writing, q.Handle)
		draft.Discard()
	default:
		err = unknown(q)
	}
	return err
}

func unknown(q question) error {
	return fmt.Errorf("the database's holder asked to %q a file, which cannot be done", q.Op)
}
