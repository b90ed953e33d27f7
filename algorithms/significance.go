package algorithms

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/rewire"
	"github.com/cgdb/cgdb/algorithms/metric"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/diag"
)

// DefaultRewirings is the default of [SignificanceOptions.Rewirings] and [RobustnessOptions.Rewirings].
const DefaultRewirings = 20

// SignificanceOptions are the options of [Significance].
type SignificanceOptions struct {
	Common
	// Search is the method that found the communities. It is required.
	Search func(context.Context, *graph.Graph, Common) (Result, error)
	// Rewirings is the number of random graphs.
	Rewirings int
	// KeepOrder is for a Search that knows the nodes by their numbers. Otherwise they are shuffled.
	KeepOrder bool
}

// Verdict sets communities beside those that the same method finds in random graphs. A figure is NaN where undefined.
type Verdict struct {
	// Score is [metric.OverlappingModularity], which for a partition is plain modularity.
	Score float64
	// Tested is Score, or what one search finds in the real graph if that is less. The communities may have come from
	// a longer search than the random graphs get, and that alone would lift them above those.
	Tested float64
	// Mean and Deviation are those of the random graphs' scores, and Z is (Tested − Mean)/Deviation,
	// which is infinite if they all have one score and it is not Tested.
	Mean, Deviation, Z float64
	// P is the share of all the graphs, the real one among them, that score at least Tested.
	P float64
	// Communities is the mean number of communities in a random graph.
	Communities float64
}

// Significance tests communities against rewirings of g. In those, every node keeps its component, its number of
// neighbours each way, its side in a bipartite component, and roughly the weights of its edges. So the components
// themselves are no sign of structure. The time is that of the searches, and near linear besides.
func Significance(ctx context.Context, g *graph.Graph, found cluster.Cover, o SignificanceOptions) (Verdict, error) {
	if g.Negative != nil {
		return Verdict{}, diag.BadOption("significance cannot be tested on a graph with negative weights")
	}
	o.Rewirings = cmp.Or(o.Rewirings, DefaultRewirings)
	if o.Rewirings < 2 || o.Search == nil {
		return Verdict{}, diag.BadOption("significance needs a method, and at least 2 rewirings")
	}
	score := metric.OverlappingModularity(g, found, 1)
	nan := math.NaN()
	if math.IsNaN(score) {
		return Verdict{nan, nan, nan, nan, nan, nan, nan}, nil
	}
	random := rand.New(rand.NewPCG(o.Seed, 0))
	if !o.KeepOrder {
		// The order of import follows the real graph's edges, which would help a search there and nowhere else.
		g, _ = g.Renumbered(randomOrder(g.N(), random))
	}
	sampler, err := rewire.New(ctx, g, random)
	if err != nil {
		return Verdict{}, err
	}
	original, err := sampler.Original()
	if err != nil {
		return Verdict{}, err
	}
	// Trial 0 has the caller's seed, which may have been picked for its score.
	again, _, err := o.score(ctx, original, o.Rewirings+1)
	if err != nil {
		return Verdict{}, err
	}
	tested := min(score, again)
	var mean, squares, asHigh, communities float64
	for i := range o.Rewirings {
		o.report("rewirings", i, o.Rewirings)
		rewired, err := sampler.Next(ctx)
		if err != nil {
			return Verdict{}, err
		}
		s, count, err := o.score(ctx, rewired, i+1)
		if err != nil {
			return Verdict{}, err
		}
		step := s - mean // Welford's update
		mean += step / float64(i+1)
		squares += step * (s - mean)
		communities += float64(count)
		if s >= tested-scoreRounding {
			asHigh++
		}
	}
	count := float64(o.Rewirings)
	v := Verdict{Score: score, Tested: tested, Mean: mean, Z: nan, P: (asHigh + 1) / (count + 1), Communities: communities / count}
	if deviation := math.Sqrt(squares / (count - 1)); deviation > scoreRounding {
		v.Deviation = deviation
		v.Z = (tested - mean) / deviation
	} else if math.Abs(tested-mean) > scoreRounding {
		v.Z = math.Copysign(math.Inf(1), tested-mean)
	}
	return v, nil
}

const scoreRounding = 1e-12

// score searches a graph with the seed of a trial.
func (o SignificanceOptions) score(ctx context.Context, g *graph.Graph, trial int) (score float64, communities int, err error) {
	result, err := o.Search(ctx, g, o.trial(trial))
	if err != nil {
		return 0, 0, err
	}
	cover := result.communities()
	return metric.OverlappingModularity(g, cover, 1), len(cover), nil
}

func randomOrder(n int, random *rand.Rand) []uint32 {
	order := alloc.Make[uint32](n)
	for i, v := range random.Perm(n) {
		order[i] = uint32(v)
	}
	return order
}
