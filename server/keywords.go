package server

import (
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
)

// optionsOf has the operations whose messages name flags.
var optionsOf = map[string]any{"import": cgdb.ImportOptions{}, "export": cgdb.ExportOptions{}, "draw": cgdb.DrawOptions{}}

// reword words a message for a client that gave its options as Python's keyword arguments, and its input as a frame.
func (x *exchange) reword(message string) string {
	options, namesFlags := optionsOf[x.request.Op]
	if !x.request.Keywords || !namesFlags {
		return message
	}
	if slices.Contains(x.request.Paths, "-") {
		message = strings.ReplaceAll(message, "standard input", "the frame")
	}
	return diag.RespellFlags(message, options, asKeyword)
}

func (x *exchange) rewordEach(notes []string) {
	for i, note := range notes {
		notes[i] = x.reword(note)
	}
}

func (x *exchange) rewordError(err error) error {
	known, ours := errors.AsType[*cgdb.Error](err)
	if !ours || !x.request.Keywords {
		return err
	}
	reworded := *known
	reworded.Message, reworded.Hint, reworded.Position.File = x.reword(known.Message), x.reword(known.Hint), x.reword(known.Position.File)
	return &reworded
}

// asKeyword makes --source-label a into source_label='a'.
func asKeyword(flag diag.Flag) string {
	keyword := strings.ReplaceAll(flag.Name, "-", "_") + "="
	_, notNumber := strconv.ParseUint(flag.Value, 10, 64)
	switch {
	case flag.Kind == reflect.Bool:
		return keyword + "True"
	case flag.Value == "":
		return keyword
	case flag.Kind == reflect.Slice:
		var items []value.Value
		for item := range strings.SplitSeq(flag.Value, ",") {
			items = append(items, value.String(item))
		}
		return keyword + value.List(items).String()
	case notNumber == nil && flag.Value[0] != '0':
		return keyword + flag.Value
	}
	return keyword + value.String(flag.Value).String()
}
