// Package sharded clusters a graph that is spread over the machines of a [Cluster], such as Spark.
//
// The work goes in rounds. In each, every shard runs one step ([Work]) on the messages that it was sent in the round before,
// and on those that it kept in earlier ones. The cluster only routes and keeps messages, which are packed columns
// (task.go, column.go). No shard holds more than its share of the nodes and edges, and the driver ([Run]) holds neither.
//
// search.go is the driver's plan. input.go packs the edges and makes their weights whole numbers, so that no sum depends
// on its order. level.go numbers the nodes and gives each shard the rows of a range of them. placement.go carries labels
// to the shards that read them. moving.go moves nodes, by the kernel of package passes, and admission.go keeps moves that are
// made at once from undoing each other. contract.go merges nodes into the next level; connect.go finds connected pieces; and
// finish.go clusters a level that fits one machine.
//
// The answer depends on the edges, the options and the seed, and never on the order of the edges or the number of shards.
//
// It is not stable API, and may change in any release.
package sharded

import "github.com/cgdb/cgdb/internal/diag"

// Message is what a step writes.
type Message struct {
	// To is a shard, which gets the message in the next round, or Kept or Driver.
	To   int32
	Body []byte
}

const (
	// Kept is the address of a message that stays with its shard, for the rounds that read this one.
	Kept = -1
	// Driver is the address of a [Report], in JSON.
	Driver = -2
)

// Round is one step on every shard.
type Round struct {
	// Number counts from 1. Round 0 is that of each [Packer], whose messages belong to no shard.
	Number int `json:"number"`
	Shards int `json:"shards"`
	// Reads lists the rounds whose kept messages the step needs.
	Reads []int `json:"reads"`
	// Keeps says that a later round will read this one.
	Keeps bool `json:"keeps"`
	Step  Step `json:"step"`
}

// Step says what a round does. It means nothing to the cluster.
type Step struct {
	Name string
	// Seed orders the nodes, and Salt differs from round to round.
	Seed, Salt uint64
	// Firsts has the number of each shard's first node, and last the number of nodes.
	Firsts []uint64
	// Base says that the level is the graph itself, and Potts that each of its nodes has a mass of 1.
	Base, Potts bool
	// Exponent is the power of two that a weight of 1 stands for, and Total is the sum of the weights.
	Exponent int
	Total    float64
	// HubDegree is the most neighbours that a node's row may hold.
	HubDegree uint64
	// Penalty is as in package quadratic.
	Penalty float64
	// Fresh is above every label that was in use when the sweeps began, and Sweep counts them.
	Fresh, Sweep uint64
	// Remember keeps the labels that the step was given, as the earlier ones of later rounds.
	Remember bool
	// Connecting says that the labels are to become connected pieces.
	Connecting bool
}

// Job is some rounds, to be run one after another.
type Job struct {
	Rounds []Round `json:"rounds"`
	// Release lists the rounds that none after these will read.
	Release  []int    `json:"release"`
	Progress Progress `json:"progress"`
}

// Progress says what a job does.
type Progress struct {
	Stage string `json:"stage"`
	// Round is the job's last round.
	Round int `json:"round"`
	// Level is how many contractions made the graph that is being worked on, and Nodes and Edges are its size, if known.
	Level int   `json:"level"`
	Nodes int64 `json:"nodes"`
	Edges int64 `json:"edges"`
}

// Report is what a shard tells the driver.
type Report struct {
	Shard int
	// Rows counts the edges that were packed, and Scale describes their weights.
	Rows  int64
	Scale scale
	// Linked counts the nodes that have neighbours. Strength leaves out loops.
	Nodes, Linked, Arcs, Strength, Mass int64
	// Gain is that of the moves, in parts of the total weight.
	Gain  int64
	Fault *diag.Error
}

// Cluster runs rounds.
type Cluster interface {
	// Run returns the reports of a job's last round, or those of round 0 if it has none.
	Run(Job) ([]Report, error)
}
