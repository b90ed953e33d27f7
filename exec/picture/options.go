package picture

import (
	"cmp"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/view"
)

// Options says what to draw. The root package's DrawOptions, which converts to it, explains the fields.
type Options struct {
	By         []string
	Kind       string
	Community  string
	Versions   string
	Around     string
	Hops       int
	MaxNodes   int
	Caption    string
	Properties []string
	Title      string
	Unweighted bool
	Format     string
	Width      int
	subgraph.ViewOptions
	Stdout io.Writer
}

const (
	defaultHops     = 2
	defaultMaxNodes = 5000
	defaultWidth    = 1200
	defaultPNGWidth = 1800
)

// titles gives each kind its default title.
var titles = map[string]string{
	"network": "Communities", "dendrogram": "Dendrogram", "sizes": "Community sizes", "profile": "Community profile",
	"flow": "Communities over time",
}

// Resolve fills in the defaults, and checks all that needs no data.
func (o *Options) Resolve(path string) error {
	o.Format = strings.ToLower(cmp.Or(o.Format, strings.TrimPrefix(filepath.Ext(path), ".")))
	o.Kind = cmp.Or(o.Kind, "network")
	o.Hops = cmp.Or(o.Hops, defaultHops)
	o.MaxNodes = cmp.Or(o.MaxNodes, defaultMaxNodes)
	if o.Format == "png" {
		o.Width = cmp.Or(o.Width, defaultPNGWidth)
	}
	o.Width = cmp.Or(o.Width, defaultWidth)
	o.Title = cmp.Or(o.Title, titles[o.Kind])
	switch {
	case !slices.Contains(view.Formats(), o.Format):
		return diag.BadOption("cannot draw %s in the format %q", path, o.Format).WithHint("end its name in .html, .svg or .png, or give one of those as --format")
	case titles[o.Kind] == "":
		return diag.BadOption("there is no picture of the kind %s", o.Kind).WithHint("the kinds are network, dendrogram, sizes, profile and flow")
	case o.Community != "" && o.Around != "":
		return diag.BadOption("give --community or --around, not both")
	case o.Around != "" && o.Kind != "network":
		return diag.BadOption("--around needs a picture of the network")
	case o.Community != "" && o.Kind != "network" && o.Kind != "flow":
		return diag.BadOption("--community needs a picture of the network, or a flow")
	case o.Versions != "" && o.Kind != "flow":
		return diag.BadOption("--versions needs --kind flow")
	case o.Kind == "flow" && subgraph.AnyGiven(o.ViewOptions):
		return diag.BadOption("a flow shows the stored history, which no option of a view can narrow").WithHint("--versions and --community choose a part of it")
	case o.Hops < 0:
		return diag.BadOption("--hops must be positive")
	case o.MaxNodes < 0 || o.MaxNodes > 50_000:
		return diag.BadOption("--max-nodes must be from 1 to 50,000")
	case o.Width < 300 || o.Width > 8000:
		return diag.BadOption("--width must be from 300 to 8,000")
	case o.Unweighted && o.Weight != "":
		return diag.BadOption("give --weight or --unweighted, not both")
	}
	_, err := parseVersions(o.Versions)
	return cmp.Or(err, subgraph.CheckOptions(o.ViewOptions))
}
