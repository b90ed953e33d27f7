package cgdb

import (
	"context"
	"io"

	"github.com/cgdb/cgdb/exec/picture"
	"github.com/cgdb/cgdb/storage"
)

// DrawOptions says what [DB.Draw] draws. The zero value draws the stored clusterings on the whole graph.
// Each field is also a flag of the draw command.
type DrawOptions struct {
	// By names the property that holds the communities. A page can switch to the other stored clusterings or,
	// if By names several properties, among those.
	By        []string
	Kind      string // network (the default), dendrogram, sizes, profile or flow
	Community string // only the members of the community with this id or name, at any level
	Versions  string // of a flow, as numbers and ranges such as "1,5,20-"; by default all that are kept
	Around    string // only the surroundings of the node with this id or caption
	Hops      int    // how far the surroundings reach; by default 2
	MaxNodes  int    // a larger graph is drawn as its graph of communities; by default 5,000, and at most 50,000
	Caption   string // the property that names nodes; by default name, label or the id
	// Properties names those of nodes and communities that a page carries besides names and ids; "*" is all of them.
	Properties []string
	Title      string
	Unweighted bool   // ignore the weights
	Format     string // html, svg or png; by default the extension decides
	Width      int    // of an SVG or PNG, in pixels; by default 1,200 and 1,800
	ViewOptions

	// Stdout is what the path "-" writes to.
	Stdout io.Writer
}

// Check finds what is wrong with the options and the path, whatever the database holds. [DB.Draw] does so too.
func (o DrawOptions) Check(path string) error { return (*picture.Options)(&o).Resolve(path) }

// DrawSummary tells what a picture leaves out, how to read it, and whether its labels are out of date.
type DrawSummary struct{ Notes []string }

// Draw writes a picture of the latest commit, which appears whole or not at all. A page needs no network.
func (db *DB) Draw(ctx context.Context, path string, o DrawOptions) (*DrawSummary, error) {
	return db.draw(ctx, db, path, o)
}

func (db *DB) draw(ctx context.Context, in scope, path string, o DrawOptions) (*DrawSummary, error) {
	var summary DrawSummary
	err := db.readIn(ctx, in, func(ctx context.Context, tx *storage.Tx) (err error) {
		summary.Notes, err = picture.Draw(ctx, db.pictureSource(tx), path, picture.Options(o))
		return err
	})
	if err != nil {
		return nil, err
	}
	return &summary, nil
}

func (db *DB) pictureSource(tx *storage.Tx) picture.Source {
	return picture.Source{Tx: tx, Procedures: &db.procedures, Files: db.files, Memory: db.statementMemory(), Progress: db.progress}
}
