package input

import (
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
)

// MaxListed is how many skipped rows are listed, and how many bad ones an import counts before it stops.
const MaxListed = 100

// BadRow records a row that is left out. Reading goes on for a while even without SkipBadRows, so that
// [File.CheckRows] can tell a few stray rows from a file that is misread. An error from BadRow ends the reading.
func (in *File) BadRow(err *diag.Error) error {
	if in.BadRows == 0 {
		in.firstBad = *err
	}
	in.BadRows++
	if !in.SkipBadRows && in.BadRows >= MaxListed {
		return err
	}
	if len(in.Graph.Skipped) < MaxListed {
		err.Hint = ""
		in.Graph.Skipped = append(in.Graph.Skipped, err)
	}
	return nil
}

// CheckRows is given the result of reading the file. A bad row comes before any later error, unless bad rows are to be
// skipped and some row is good. The hint offers to skip them only if most rows would be left.
func (in *File) CheckRows(readErr error) error {
	if in.BadRows == 0 || readErr != nil && (in.SkipBadRows || in.Context.Err() != nil) {
		return readErr
	}
	good := 0
	for _, nodes := range in.Nodes {
		good += len(nodes.Numbers)
	}
	for _, edges := range in.Edges {
		good += len(edges.Sources)
	}
	good = max(good, in.GoodRows)
	if in.SkipBadRows && good > 0 {
		in.Graph.SkippedRows += in.BadRows
		return nil
	}
	err, count := &in.firstBad, diag.Count(in.BadRows, "bad row")
	if in.BadRows >= MaxListed {
		count = "at least " + count
	}
	switch {
	case good == 0 && in.BadRows > 1:
		err.Message += ", and no row that was read is good"
	case good >= in.BadRows || good > 0 && err.Detail == NoID:
		err.Hint = strings.TrimPrefix(err.Hint+"; --skip-bad-rows leaves out "+count, "; ")
	case in.BadRows > 1:
		err.Message += ", and most rows are bad"
	}
	return err
}

// NoID is the detail of an error for a row that lacks an id. No other reading could save such a row.
const NoID = "MissingID"
