package algorithms

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/metric"
)

// DefaultRewirings is the default of [SignificanceOptions.Rewirings].
const DefaultRewirings = 20

// SignificanceOptions are the options of [Significance].
type SignificanceOptions struct {
	Common
	// Search is the method that found the communities. It is required.
	Search func(context.Context, *graph.Graph, Common) (Result, error)
	// Rewirings is the number of random graphs.
	Rewirings int
}

// Verdict sets communities beside those that the same method finds in random graphs. A figure is NaN where undefined.
type Verdict struct {
	// Score is [metric.OverlappingModularity], which for a partition is plain modularity.
	Score float64
	// Mean and Deviation are those of the random graphs' scores, and Z is (Score − Mean)/Deviation,
	// which is infinite if they all have one score and it is not Score.
	Mean, Deviation, Z float64
	// P is the share of all the graphs, the real one among them, that score at least Score.
	P float64
	// Communities is the mean number of communities in a random graph.
	Communities float64
}

// Significance tests communities against rewirings of g in which every node keeps its number of neighbours.
func Significance(ctx context.Context, g *graph.Graph, found cluster.Cover, o SignificanceOptions) (Verdict, error) {
	if o.Rewirings = cmp.Or(o.Rewirings, DefaultRewirings); o.Rewirings < 2 || o.Search == nil {
		return Verdict{}, badOption("significance needs a method, and at least 2 rewirings")
	}
	score, nan := metric.OverlappingModularity(g, found, 1), math.NaN()
	if math.IsNaN(score) {
		return Verdict{nan, nan, nan, nan, nan, nan}, nil
	}
	wiring := graph.NewRewirer(g, rand.New(rand.NewPCG(o.Seed, 0)))
	var mean, squares, asHigh, communities float64
	for i := range o.Rewirings {
		o.report("rewirings", i, o.Rewirings)
		rewired, err := wiring.Next(ctx)
		if err != nil {
			return Verdict{}, err
		}
		result, err := o.Search(ctx, rewired, o.trial(i))
		if err != nil {
			return Verdict{}, err
		}
		if result.Partition != nil {
			result.Cover = result.Partition.Cover()
		}
		s := metric.OverlappingModularity(rewired, result.Cover, 1)
		step := s - mean // Welford's update
		mean += step / float64(i+1)
		squares, communities = squares+step*(s-mean), communities+float64(len(result.Cover))
		if s >= score-scoreRounding {
			asHigh++
		}
	}
	count := float64(o.Rewirings)
	v := Verdict{Score: score, Mean: mean, Z: nan, P: (asHigh + 1) / (count + 1), Communities: communities / count}
	if deviation := math.Sqrt(squares / (count - 1)); deviation > scoreRounding {
		v.Deviation, v.Z = deviation, (score-mean)/deviation
	} else if math.Abs(score-mean) > scoreRounding {
		v.Z = math.Copysign(math.Inf(1), score-mean)
	}
	return v, nil
}

const scoreRounding = 1e-12
