// Package spark joins package sharded to Spark, through the Python package cgdb.spark, which starts both of its ends.
//
// [Drive] runs beside Spark's driver, and speaks lines of JSON (driver.go). [RunTask] runs once for each of Spark's tasks,
// and reads and writes Arrow (task.go): the user's edges (edges.go), messages, and at last the labels.
package spark

import (
	"encoding/json"
	"io"
	"math"
	"strings"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/sharded"
	"github.com/cgdb/cgdb/exec/community/catalogue"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/govalue"
	"github.com/cgdb/cgdb/internal/value"
)

var options = []option.Option{
	catalogue.Resolution,
	catalogue.Objective,
	option.RandomSeed,
	option.Count("finishEdges", sharded.ShardEdges, 0, "The size at which the contracted graph is finished on one machine."),
	option.Count("partitions", 0, 1, "How many parts to cut the graph into."),
}

// request is the first line that the driver reads.
type request struct {
	Algorithm string
	Options   json.RawMessage // tagged
	Cores     int
}

// Drive reads a request. It then writes each [sharded.Job] and reads its reports, and ends with a line that says done.
func Drive(in io.Reader, out io.Writer) error {
	p := python{json.NewDecoder(in), json.NewEncoder(out)}
	var r request
	if err := p.in.Decode(&r); err != nil {
		return err
	}
	o, err := r.parse()
	if err != nil {
		return err
	}
	if err := sharded.Run(p, o); err != nil {
		return err
	}
	return p.out.Encode(map[string]bool{"done": true})
}

func (r request) parse() (o sharded.Options, err error) {
	algorithm := strings.ToLower(r.Algorithm)
	if algorithm != "leiden" && algorithm != "louvain" {
		return o, diag.BadOption("the algorithm on Spark must be 'leiden' or 'louvain', not %.80s", value.String(r.Algorithm))
	}
	untagged, err := govalue.ParseTagged(r.Options)
	if err != nil {
		return o, err
	}
	given, err := govalue.In(nil, untagged)
	if err != nil {
		return o, err
	}
	config, err := option.Parse(algorithm+" on Spark", options, given, value.Value{})
	if err != nil {
		return o, err
	}
	o = sharded.Options{
		Leiden: algorithm == "leiden", Objective: algorithms.Objective(config.Text("objective")), Seed: uint64(config.Int("randomSeed")),
		FinishEdges: int64(config.Int("finishEdges")), Shards: config.Int("partitions"), LeastShards: r.Cores,
	}
	if resolution := config.Float("resolution"); !math.IsNaN(resolution) {
		o.Resolution = resolution
	}
	return o, nil
}

// python is the cluster at the other end of the pipes.
type python struct {
	in  *json.Decoder
	out *json.Encoder
}

func (p python) Run(job sharded.Job) (reports []sharded.Report, err error) {
	if err := p.out.Encode(job); err != nil {
		return nil, err
	}
	err = p.in.Decode(&reports)
	return reports, err
}
