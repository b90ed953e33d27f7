package catalogue

import (
	"math"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/community/runner"
)

// globalAlgorithms are the methods that work on the whole graph at once: by eigenvectors, annealing or proof.
func globalAlgorithms() []runner.Algorithm {
	return []runner.Algorithm{
		{
			Name: "leadingEigenvector", Summary: "Keeps splitting communities in two by the leading eigenvector of the modularity matrix.",
			Options: []option.Option{
				option.Count("communities", 0, 1, "Stop splitting at this many. By default, when no split raises modularity."),
				option.Force,
			},
			Run: runs(algorithms.LeadingEigenvector, leadingEigenvectorSettings),
		},
		{
			Name: "spectral", Summary: "Finds communities of low normalised cut, from the eigenvectors of a random walk.",
			Options: []option.Option{
				option.Count("communities", 0, 1, "How many communities to find. By default, parts are split in two until `threshold` stops that."),
				option.Number("threshold", math.NaN(), 1e-9, 2, "Without `communities`, the highest normalised cut at which a part is split. By default 0.5."),
				option.Force,
			},
			Run: runs(algorithms.Spectral, spectralSettings),
		},
		{
			Name: "spinglass", Summary: "Maximises modularity by simulated annealing. Thorough and slow.",
			Options: []option.Option{
				option.Count("spins", algorithms.DefaultSpins, 1, "The most communities in each connected part."),
				option.Positive("resolution", 1, "Higher gives smaller communities."),
				option.Number("cooling", algorithms.DefaultCooling, 0.01, 0.9999, "The ratio of each temperature to the last."),
				option.Count("sweeps", algorithms.DefaultSweeps, 1, "How often each node is visited at a temperature."),
				option.Force,
			},
			Run: runs(algorithms.Spinglass, spinglassSettings),
		},
		{
			Name: "optimal", Summary: "Finds the highest modularity and proves it, or gives the gap left when time runs out. For small graphs.",
			Directed: true,
			Options: []option.Option{
				option.Positive("timeLimit", math.NaN(), "The seconds to search for a proof. By default 60, and a graph with no hope of one is refused."),
				option.Force,
			},
			Run: runs(algorithms.Optimal, optimalSettings),
		},
	}
}

func leadingEigenvectorSettings(in *runner.Input) algorithms.LeadingEigenvectorOptions {
	return algorithms.LeadingEigenvectorOptions{Common: in.Common, Communities: in.Int("communities"), Force: in.Bool("force")}
}

func spectralSettings(in *runner.Input) algorithms.SpectralOptions {
	return algorithms.SpectralOptions{Common: in.Common, Communities: in.Int("communities"), Threshold: in.Float("threshold"), Force: in.Bool("force")}
}

func spinglassSettings(in *runner.Input) algorithms.SpinglassOptions {
	return algorithms.SpinglassOptions{
		Common: in.Common, Spins: in.Int("spins"), Resolution: in.Float("resolution"),
		Cooling: in.Float("cooling"), Sweeps: in.Int("sweeps"), Force: in.Bool("force"),
	}
}

func optimalSettings(in *runner.Input) algorithms.OptimalOptions {
	return algorithms.OptimalOptions{Common: in.Common, Force: in.Bool("force"), TimeLimit: timeLimit(in)}
}
