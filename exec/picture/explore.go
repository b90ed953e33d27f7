package picture

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/memory"
	"github.com/cgdb/cgdb/internal/parallel"
	"github.com/cgdb/cgdb/internal/view"
)

// Question is what a served page asks. The root package's Question, which converts to it, explains the fields.
type Question struct {
	Name    string
	Params  map[string]string
	Options Options
}

// Database is what an [Explorer] reads when it must.
type Database struct {
	// State is different after each commit.
	State string
	Read  func(ctx context.Context, do Reader) error
}

// Reader works on a snapshot. What it takes from the job lasting stays claimed afterwards, until it ends that.
type Reader func(ctx context.Context, from Source, lasting *memory.Job) error

// Explorer answers from a copy of one clustering and its graph, which it keeps between questions. So it holds no
// transaction, and a busy database does not move the picture under its reader. The zero value is ready for use.
type Explorer struct {
	atlas  *view.Atlas
	memory *memory.Job // which has claimed the atlas
	by     string
	state  string // of the database when it was read
	shown  bool   // a page has had its overview

	offered, stored []string // the properties that the page can choose among, and all the clusterings
}

// Answer writes the answer to a question, which is JSON unless the question is csv or flow.
func (e *Explorer) Answer(ctx context.Context, db Database, q Question, w io.Writer) error {
	q.Options.Format, q.Options.Properties = "html", []string{everyProperty}
	if q.Name == "flow" {
		return drawFlow(ctx, db, q, w)
	}
	if err := q.Options.Resolve(""); err != nil {
		return err
	}
	if err := e.prepare(ctx, db, q); err != nil {
		return err
	}
	if q.Name == "csv" {
		found, err := e.atlas.WriteMembers(w, q.Params["id"])
		if !found {
			return diag.BadOption("%s has no community %.80s", e.by, q.Params["id"])
		}
		return err
	}
	answer, err := e.answer(ctx, db, q)
	if err != nil {
		return err
	}
	text, err := json.Marshal(answer)
	if err != nil {
		return err
	}
	if text[0] == '{' && db.State != e.state { // any answer that is an object can tell so
		text = slices.Concat([]byte(`{"changed":true,`), text[1:])
	}
	_, err = w.Write(text)
	return err
}

func drawFlow(ctx context.Context, db Database, q Question, w io.Writer) error {
	o := Options{Kind: "flow", Community: q.Params["community"], Format: "html", Stdout: w}
	if by := q.Params["by"]; by != "" {
		o.By = []string{by}
	}
	return db.Read(ctx, func(ctx context.Context, from Source, _ *memory.Job) error {
		_, err := Draw(ctx, from, "-", o)
		return err
	})
}

// prepare sees to it that the atlas is of the clustering in question. A page that is loaded again gets the latest commit,
// unless a writer has the database to itself.
func (e *Explorer) prepare(ctx context.Context, db Database, q Question) error {
	by, named := q.Params["by"]
	switch {
	case e.atlas == nil || named && by != e.by:
		return e.load(ctx, db, q)
	case q.Name == "overview" && e.shown && db.State != e.state:
		if err := e.load(ctx, db, q); e.atlas == nil || !errors.Is(err, diag.Locked) {
			return err
		}
	}
	return nil
}

func (e *Explorer) load(ctx context.Context, db Database, q Question) error {
	return db.Read(ctx, func(ctx context.Context, from Source, lasting *memory.Job) error {
		all := stored.Properties(from.Tx)
		offered := offer(q.Options.By, all)
		by, named := q.Params["by"]
		if !named {
			by = offered[0]
		} else if !slices.Contains(offered, by) {
			return diag.BadOption("there is no clustering %.80s now", by).WithHint("load the page again")
		}
		shown := e.shown
		e.Close() // only one graph at a time is in memory
		atlas, err := readAtlas(memory.With(ctx, lasting), from, q.Options, by)
		if err != nil {
			lasting.End()
			return err
		}
		*e = Explorer{atlas: atlas, memory: lasting, by: by, state: db.State, shown: shown, offered: offered, stored: all}
		return nil
	})
}

// Close drops the copy.
func (e *Explorer) Close() {
	e.memory.End()
	*e = Explorer{}
}

func readAtlas(ctx context.Context, from Source, o Options, by string) (*view.Atlas, error) {
	o.By = nil
	if by != "" {
		o.By = []string{by}
	}
	d := drawing{Options: o, Source: from, notices: stored.NewNotices(from.Tx), served: true}
	var subject view.Subject
	var atlas *view.Atlas
	var nesting []stored.Nested
	// The hierarchy takes one core about as long as all the rest.
	err := parallel.For(ctx, 2, 2, func(_, task int) (err error) {
		if task == 1 {
			nesting, err = readNesting(ctx, from.Tx, by)
		} else if subject, err = d.subject(ctx); err == nil {
			atlas, err = view.NewAtlas(ctx, subject, o.MaxNodes)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	atlas.Nest(d.branches(&subject.Clusterings[0], nesting))
	return atlas, cmp.Or(from.Tx.Err(), memory.From(ctx).Take(atlas.Bytes(), "the graph with its names and communities"))
}

// offer returns the properties that were asked for and, unless those are several, the other clusterings.
// With neither, the graph is shown by the empty name.
func offer(asked, clusterings []string) []string {
	offered := slices.Clone(asked)
	for _, property := range clusterings {
		if len(asked) < 2 && !slices.Contains(asked, property) {
			offered = append(offered, property)
		}
	}
	if len(offered) == 0 {
		return []string{""}
	}
	return offered
}

// answer returns a nil pointer for a node or a community that is not there.
func (e *Explorer) answer(ctx context.Context, db Database, q Question) (any, error) {
	p := params{texts: q.Params}
	from, key, around, keys := int(p.number("from")), p.number("key"), p.number("around"), p.numbers("keys")
	if p.err != nil {
		return nil, p.err
	}
	_, isWithin := q.Params["community"]
	switch {
	case q.Name == "start":
		return nil, nil
	case q.Name == "overview":
		overview := e.atlas.Overview(e.offered)
		overview.Flows, e.shown = e.stored, true
		return overview, nil
	case q.Name == "scene" && isWithin:
		return e.atlas.Within(ctx, q.Params["community"])
	case q.Name == "scene" && q.Params["around"] != "":
		return e.atlas.Around(ctx, around)
	case q.Name == "scene":
		return e.atlas.Whole(), nil
	case q.Name == "community":
		return e.atlas.Community(q.Params["id"], from), nil
	case q.Name == "node":
		return e.node(ctx, db, key, from)
	case q.Name == "rows":
		return e.atlas.Rows(keys), nil
	case q.Name == "search":
		return e.atlas.Search(q.Params["text"]), nil
	}
	return nil, diag.BadOption("there is no question named %.80s", q.Name)
}

// node reads the labels and properties from the latest commit, since a copy of them all could be as large as the database.
func (e *Explorer) node(ctx context.Context, db Database, key uint32, from int) (*view.Node, error) {
	if !e.atlas.Has(key) {
		return nil, nil
	}
	details := view.Details{Note: "This node has been deleted."}
	err := db.Read(ctx, func(_ context.Context, from Source, _ *memory.Job) error {
		if from.Tx.NodeExists(key) {
			details = nodeDetails(from.Tx, key)
		}
		return nil
	})
	if errors.Is(err, diag.Locked) {
		details.Note = "Its properties cannot be read while another program has the database to itself."
	} else if err != nil {
		return nil, err
	}
	return e.atlas.Node(key, details, from), nil
}

// params reads the numbers of a question, and keeps the last failure.
type params struct {
	texts map[string]string
	err   error
}

func (p *params) numbers(name string) (numbers []uint32) {
	for text := range strings.FieldsFuncSeq(p.texts[name], func(r rune) bool { return r == ',' }) {
		number, err := strconv.ParseUint(text, 10, 32)
		if err != nil {
			p.err = diag.BadOption("%s must be a whole number, not %.80q", name, text)
		}
		numbers = append(numbers, uint32(number))
	}
	return numbers
}

// number returns 0 for one that is not given.
func (p *params) number(name string) uint32 { return append(p.numbers(name), 0)[0] }
