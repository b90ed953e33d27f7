package sharded

import "slices"

// driver gathers rounds into jobs. After a failure it runs nothing, and all reports are empty.
type driver struct {
	cluster Cluster
	shards  int
	shared  Step // what all rounds are told
	job     Job
	rounds  int
	fresh   uint64 // above every label of the level that is being worked on
	err     error
}

// level is what the driver knows of a graph on the cluster.
type level struct {
	Report // the sum of its shards'
	depth  int
	firsts []uint64
	// These are the rounds that kept its parts. The last two are 0 until it is linked.
	pairs, nodes, rows, audience int
}

// do adds a round to the next job, and returns its number.
func (d *driver) do(l *level, own Step, reads ...int) int {
	d.rounds++
	step := d.shared
	step.Name, step.Penalty, step.Fresh, step.Sweep, step.Remember = own.Name, own.Penalty, own.Fresh, own.Sweep, own.Remember
	step.Salt, step.Firsts, step.Base = mix(step.Seed+uint64(d.rounds)), l.firsts, l.depth == 0
	d.job.Rounds = append(d.job.Rounds, Round{Number: d.rounds, Shards: d.shards, Reads: slices.Clone(reads), Step: step})
	return d.rounds
}

// keep is do for a round that later ones read.
func (d *driver) keep(l *level, own Step, reads ...int) int {
	number := d.do(l, own, reads...)
	d.job.Rounds[len(d.job.Rounds)-1].Keeps = true
	return number
}

// release lets the cluster drop what some rounds kept, after the next job.
func (d *driver) release(rounds ...int) { d.job.Release = append(d.job.Release, rounds...) }

// run has the cluster run the rounds so far.
func (d *driver) run(stage string, l *level) (reports []Report) {
	job := d.job
	d.job = Job{}
	if d.err != nil {
		return nil
	}
	job.Progress = Progress{Stage: stage, Round: d.rounds, Level: l.depth, Nodes: l.Nodes, Edges: l.Arcs / 2}
	if reports, d.err = d.cluster.Run(job); d.err != nil {
		return nil
	}
	for _, r := range reports {
		if r.Fault != nil {
			d.err = r.Fault
			return nil
		}
	}
	return reports
}

// number makes a level of the edges that the last round dealt out.
func (d *driver) number(depth int) *level {
	l := &level{depth: depth}
	l.pairs = d.keep(l, Step{Name: "count"})
	l.nodes = d.keep(l, Step{Name: "number"})
	stage := "contracting"
	if depth == 0 {
		stage = "numbering"
	} else if d.shared.Connecting {
		stage = "connecting"
	}
	reports := d.run(stage, l)
	l.firsts = make([]uint64, d.shards+1)
	for _, r := range reports {
		l.firsts[r.Shard+1] = uint64(r.Nodes)
		l.Nodes, l.Linked, l.Arcs, l.Strength, l.Mass = l.Nodes+r.Nodes, l.Linked+r.Linked, l.Arcs+r.Arcs, l.Strength+r.Strength, l.Mass+r.Mass
	}
	for shard := range d.shards {
		l.firsts[shard+1] += l.firsts[shard]
	}
	return l
}

// start puts each node of a level in a community of its own, and returns the round that does it.
func (d *driver) start(l *level, step Step) int {
	step.Name, d.fresh = "start", 2*uint64(l.Nodes)
	if l.rows != 0 {
		return d.keep(l, step, l.nodes, l.audience)
	}
	d.do(l, Step{Name: "route"}, l.pairs)
	d.release(l.pairs)
	l.rows = d.keep(l, Step{Name: "link"}, l.nodes)
	l.audience = d.keep(l, step, l.nodes)
	return l.audience
}

// finish has one machine label a level that has just been numbered.
func (d *driver) finish(l *level, penalty float64) {
	d.do(l, Step{Name: "gather"}, l.pairs, l.nodes)
	d.release(l.pairs)
	d.do(l, Step{Name: "finish", Penalty: penalty})
	d.do(l, Step{Name: "settle"}, l.nodes)
	d.fresh = 2 * uint64(l.Nodes)
}

// contract returns the level that the labels of another make, and the round that kept the way down.
func (d *driver) contract(l *level, earlier ...int) (above *level, parents int) {
	parents = d.keep(l, Step{Name: "contract"}, append(earlier, l.rows)...)
	return d.number(l.depth + 1), parents
}

// inherit brings the labels down from the level above, which is then done with. Only an audience that is given is told.
func (d *driver) inherit(l, above *level, parents int, audience ...int) {
	d.release(parents)
	d.do(above, Step{Name: "lower"}, above.nodes)
	d.do(l, Step{Name: "inherit"}, append(audience, parents)...)
	d.drop(above)
}

// drop releases what is left of a level.
func (d *driver) drop(l *level) {
	d.release(l.nodes)
	if l.rows != 0 {
		d.release(l.rows, l.audience)
	}
}
