package repl

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/examples"
	"github.com/cgdb/cgdb/internal/diag"
)

// The commands in this file are both subcommands and dot commands. Each set of flags is converted to the API's
// options, so it does not compile unless every option has its flag.

// Import adds files to the database.
type Import struct {
	Files []string    `arg:"" name:"file" help:"Edge lists, node tables or graph files; - is standard input."`
	Flags importFlags `embed:""`
}

type importFlags struct {
	Format      string   `placeholder:"NAME" help:"One of ${importFormats}; by default the extension decides."`
	Sheet       string   `placeholder:"NAME" help:"The sheet of a workbook, by name or number; by default all that have rows."`
	Encoding    string   `placeholder:"NAME" help:"Such as windows-1252; by default UTF-8, or what a byte-order mark says."`
	Delimiter   string   `placeholder:"CHAR" help:"One character, tab or space; by default detected."`
	Decimal     string   `placeholder:"MARK" help:"The decimal mark, . or ,; by default detected."`
	DateOrder   string   `placeholder:"ORDER" help:"dmy, mdy or ymd, for dates such as 03/04/24; by default the dates must show it."`
	Zone        string   `placeholder:"NAME" help:"The zone, such as UTC or Europe/Paris, of dates with times that name none."`
	TimeUnit    string   `placeholder:"UNIT" help:"The unit of Unix times in the columns of --times: s, ms, us or ns."`
	Header      bool     `xor:"header" help:"The first row names the columns."`
	NoHeader    bool     `xor:"header" help:"The first row is data."`
	SkipLines   int      `placeholder:"N" help:"Lines to ignore at the top of each table."`
	Columns     []string `placeholder:"NAME" help:"Names for the columns in order, such as source,target,time; - drops one."`
	Matrix      bool     `help:"The table is a matrix: each cell that is not zero links its row to its column."`
	Edges       bool     `help:"Each row of a table is a relationship."`
	Nodes       bool     `help:"Each row of a table describes a node."`
	Source      string   `placeholder:"COLUMN" help:"The column, by name or number, of each relationship's source."`
	Target      string   `placeholder:"COLUMN" help:"The column of each relationship's target."`
	ID          string   `placeholder:"COLUMN" help:"The column of node ids, which makes the file a node table."`
	Weight      string   `placeholder:"COLUMN" help:"The column to store as weight."`
	Text        []string `placeholder:"COLUMN" help:"Columns to keep as text, ids included."`
	Times       []string `placeholder:"COLUMN" help:"Columns to read as dates, times or durations, along with their stored values."`
	KeepIDs     []string `name:"keep-ids" placeholder:"WORD" help:"Words such as NA that are real ids, and do not stand for no value."`
	Label       string   `placeholder:"NAME" help:"The label of the nodes (Node)."`
	SourceLabel string   `placeholder:"NAME" help:"The label of the sources."`
	TargetLabel string   `placeholder:"NAME" help:"The label of the targets."`
	Type        string   `placeholder:"NAME" help:"The type of the relationships (EDGE)."`
	IDProperty  string   `placeholder:"NAME" help:"The property that holds node ids (id)."`
	Merge       bool     `help:"A row updates the relationship of its type between its ends, if there is one. Later rows win, for nodes too."`
	MergeOn     []string `placeholder:"COLUMN" help:"Like --merge, where these columns must match as well."`
	SkipBadRows bool     `help:"Leave bad rows out and list them, rather than stop at the first."`
	Raw         bool     `help:"Keep text exactly: apostrophes before formulas, capitals in a header, accents in ids."`

	Stdin    io.Reader               `kong:"-"`
	Progress func(done, total int64) `kong:"-"`
}

func (c *Import) run(ctx context.Context, s *Shell) error {
	if err := s.outsideTransaction(); err != nil {
		return err
	}
	options := cgdb.ImportOptions(c.Flags)
	for _, file := range c.Files {
		if file == "-" && c.Flags.Stdin == nil {
			stdin, err := s.takeStdin()
			if err != nil {
				return err
			}
			options.Stdin = interruptible(ctx, stdin)
		}
	}
	summary, err := s.db.Import(ctx, c.Files, options)
	if err == nil {
		s.note(plain, summary.String())
	}
	return err
}

type loadExample struct{}

func (loadExample) run(ctx context.Context, s *Shell) error {
	if err := s.outsideTransaction(); err != nil {
		return err
	}
	if schema, err := s.db.Schema(ctx); err != nil {
		return err
	} else if schema.Nodes > 0 {
		return errors.New("the example needs an empty database; cgdb with no arguments starts one")
	}
	_, err := s.db.Import(ctx, []string{"-"}, cgdb.ImportOptions{Format: "csv", Stdin: strings.NewReader(examples.Graph)})
	if err == nil {
		s.note(plain, "loaded Les Misérables: characters tied by the chapters they share (Knuth, 1993)")
	}
	return err
}

// Export writes the graph to a file.
type Export struct {
	File  string      `arg:"" help:"The extension picks the format, and .gz or .zst compresses; - is standard output."`
	Flags exportFlags `embed:""`
}

type exportFlags struct {
	Format      string `placeholder:"NAME" help:"One of ${exportFormats}; by default the extension decides."`
	By          string `placeholder:"PROPERTY" help:"The property that holds the communities."`
	Community   string `placeholder:"LABEL" help:"Only this community of --by."`
	Communities bool   `help:"The graph of the communities of --by."`
	IDProperty  string `placeholder:"NAME" help:"The property that holds node ids; by default the one that they were imported into."`
	Undirected  bool   `help:"Mark the graph as undirected."`
	Raw         bool   `help:"Write text exactly, with no guard against spreadsheet formulas."`
	ViewOptions `embed:"" group:"The part of the graph"`

	Stdout io.Writer `kong:"-"`
}

// ViewOptions is [cgdb.ViewOptions] as flags.
type ViewOptions = struct {
	NodeLabels         []string `placeholder:"LABEL" help:"Only the nodes with any of these labels."`
	RelationshipTypes  []string `placeholder:"TYPE" help:"Only the relationships of these types."`
	Window             string   `placeholder:"PROPERTY" help:"Only the relationships on which this is at least --from and less than --to."`
	From               string   `placeholder:"BOUND" help:"A number, or a date or time such as 2024-03-01."`
	To                 string   `placeholder:"BOUND" help:"The same, for the end."`
	NodeFilter         string   `placeholder:"CONDITION" help:"Only the nodes that meet a condition, such as 'n.age >= 18'."`
	RelationshipFilter string   `placeholder:"CONDITION" help:"Only the relationships that meet one, such as 'r.amount > 100'."`
	Weight             string   `placeholder:"PROPERTY" help:"The property that weighs a relationship (weight)."`
	Aggregation        string   `placeholder:"NAME" help:"Make parallel relationships one edge, weighed by sum, max, min or single."`
	MinWeight          float64  `placeholder:"N" help:"Leave out the pairs of nodes that weigh less in all."`
	MaxDegree          int      `placeholder:"N" help:"Leave out the relationships of a node with more neighbours."`
	MemberLabels       []string `placeholder:"LABEL" help:"Count only the nodes with any of these labels in the sizes of communities."`
}

func (c *Export) run(ctx context.Context, s *Shell) error {
	if err := s.outsideTransaction(); err != nil {
		return err
	}
	c.Flags.Stdout = results{s}
	summary, err := s.db.Export(ctx, c.File, cgdb.ExportOptions(c.Flags))
	if err == nil {
		s.note(plain, summary.String())
	}
	return err
}

// Draw writes a picture.
type Draw struct {
	File     string    `arg:"" help:"The picture to write: .html, .svg or .png; - is standard output."`
	Property string    `arg:"" optional:"" help:"The same as --by."`
	Flags    drawFlags `embed:""`
}

type drawFlags struct {
	By          []string `sep:"none" placeholder:"PROPERTY" help:"The property that holds the communities; by default the first stored clustering. Repeat it to choose those that a page switches among."`
	Kind        string   `enum:"network,dendrogram,sizes,profile,flow" default:"network" placeholder:"NAME" help:"One of network, dendrogram, sizes, profile, flow."`
	Community   string   `xor:"part" placeholder:"LABEL" help:"Only the members of this community; in a flow, its story."`
	Versions    string   `placeholder:"LIST" help:"The versions of a flow, such as 10-40 or 1,5,20-; by default all."`
	Around      string   `xor:"part" placeholder:"ID" help:"Only the surroundings of the node with this id or caption."`
	Hops        int      `placeholder:"N" help:"How far the surroundings reach (2)."`
	MaxNodes    int      `placeholder:"N" help:"Draw a larger graph as its graph of communities (5000)."`
	Caption     string   `placeholder:"PROPERTY" help:"The property that names nodes; by default name, label or id."`
	Properties  []string `placeholder:"NAME" help:"The properties that a page carries besides names and ids; '*' is all of them."`
	Title       string   `placeholder:"TEXT" help:"The heading."`
	Unweighted  bool     `help:"Ignore the weights."`
	Format      string   `placeholder:"NAME" help:"One of html, svg, png; by default the extension decides."`
	Width       int      `placeholder:"PIXELS" help:"The width of an SVG (1200) or a PNG (1800)."`
	ViewOptions `embed:"" group:"The part of the graph"`

	Stdout io.Writer `kong:"-"`
}

func (c *Draw) run(ctx context.Context, s *Shell) error {
	if err := s.outsideTransaction(); err != nil {
		return err
	}
	c.Flags.Stdout = results{s}
	if c.Property != "" {
		c.Flags.By = slices.Insert(c.Flags.By, 0, c.Property)
	}
	summary, err := s.db.Draw(ctx, c.File, cgdb.DrawOptions(c.Flags))
	if err != nil {
		return err
	}
	for _, note := range summary.Notes {
		s.note(dim, note)
	}
	if c.File != "-" {
		s.note(plain, "drew "+diag.Printable(c.File))
	}
	return nil
}
