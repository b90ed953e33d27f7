// Package picture gathers from a transaction what package view needs to draw.
//
// [Draw] (picture.go) checks its options (options.go) and loads the graph, its clusterings and its captions
// (subject.go). A network may be narrowed to some nodes (focus.go), and a chart needs data of its own (charts.go).
// A flow reads a clustering's history in place of the graph (flow*.go).
// A page also gets properties and the hierarchy (details.go), and an [Explorer] answers one that is served (explore.go).
//
// It is not stable API, and may change in any release.
package picture

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/filesystem"
	"github.com/cgdb/cgdb/internal/view"
	"github.com/cgdb/cgdb/internal/wholefile"
	"github.com/cgdb/cgdb/storage"
)

// Source is the snapshot to draw, and what the database lends to the work.
type Source struct {
	Tx         *storage.Tx
	Procedures *proc.Registry
	Files      filesystem.System
	// Memory is as in [proc.Call].
	Memory   int64
	Progress func(stage string, done, total int64)
}

// Draw writes a picture to path, or with "-" to o.Stdout, and returns notes on what it leaves out and on stale labels.
func Draw(ctx context.Context, from Source, path string, o Options) (notes []string, err error) {
	if err := o.Resolve(path); err != nil {
		return nil, err
	}
	if path == "-" && o.Stdout == nil {
		return nil, diag.BadOption("the option Stdout is not set")
	}
	d := drawing{Options: o, Source: from, notices: stored.NewNotices(from.Tx)}
	picture, err := d.picture(ctx)
	if err != nil {
		return nil, err
	}
	write := func(w io.Writer) error { return cmp.Or(picture.Write(w, o.Format, o.Width), from.Tx.Err(), ctx.Err()) }
	if path == "-" {
		err = write(o.Stdout)
	} else {
		err = wholefile.WriteWith(from.Files.Create, path, write)
	}
	return slices.Concat(picture.Notes, d.notices.Take()), err
}

// drawing gathers what one picture shows.
type drawing struct {
	Options
	Source
	notices     *proc.Notices
	clusterings *stored.Set
	selection   subgraph.Selection
	loaded      *subgraph.Loaded

	served        bool            // it is for an Explorer, which takes one clustering, and reads the hierarchy itself
	onCommunities map[string]bool // the names of the properties that communities have
}

func (d *drawing) picture(ctx context.Context) (*view.Picture, error) {
	if d.Kind == "flow" {
		return d.flow(ctx)
	}
	subject, err := d.subject(ctx)
	if err != nil {
		return nil, err
	}
	switch d.Kind {
	case "sizes":
		return view.Sizes(subject), nil
	case "dendrogram":
		tree, err := d.tree(ctx)
		if err != nil {
			return nil, err
		}
		return view.Dendrogram(subject, tree), nil
	case "profile":
		best, err := d.profile(ctx)
		if err != nil {
			return nil, err
		}
		return view.Profile(ctx, subject, best)
	}
	focus, err := d.focus(ctx, subject)
	if err != nil {
		return nil, err
	}
	d.Progress("drawing", 0, 0)
	return view.Network(ctx, subject, focus, d.MaxNodes)
}
