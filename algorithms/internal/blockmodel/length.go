package blockmodel

import (
	"math"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/internal/combinatorics"
)

// model computes the terms of one graph's description length. For an undirected graph it is
//
//	prior(B) + Σ_r [ln e_r! − ln m_rr! − m_rr ln 2 + ln q(e_r, n_r) − Σ_k ln η_rk!] − Σ_r<s ln m_rs! + a constant,
//
// where group r has n_r nodes, η_rk of them of degree k, and e_r ends of edges, and m_rs edges join r and s.
// A directed graph has no ln 2, has m_rs and m_sr apart, and has the terms of degrees for each side.
type model struct {
	nodes, edges float64
	directed     bool
	insideBonus  float64 // an undirected edge within a group can be drawn in two ways
	factorials   logFactorials
}

func newModel(base *level) *model {
	m := &model{nodes: float64(base.n), directed: base.directed == 1}
	for _, node := range base.nodes {
		m.edges += node.ends() / 2
	}
	if !m.directed {
		m.insideBonus = math.Ln2
	}
	const mostTabulated = 1 << 18
	m.factorials = combinatorics.LogFactorials(min(2*len(base.entries), mostTabulated))
	return m
}

// logFactorials holds ln n! for the first n.
type logFactorials []float64

func (f logFactorials) of(n int32) float64 {
	if uint(n) < uint(len(f)) {
		return f[n]
	}
	return combinatorics.LogFactorial(float64(n))
}

// prior is the part of the length that depends only on the number of groups: that number, their sizes, and how many
// edges join each two.
func (m *model) prior(groups int) float64 {
	b := float64(groups)
	pairs := b * (b + 1) / 2
	if m.directed {
		pairs = b * b
	}
	return math.Log(m.nodes) + combinatorics.LogBinomial(m.nodes-1, b-1) + combinatorics.LogFactorial(m.nodes) +
		combinatorics.LogMultisets(pairs, m.edges)
}

// priceOfGroup is what the last of so many groups adds to the prior.
func (m *model) priceOfGroup(groups int) float64 { return m.prior(groups) - m.prior(groups-1) }

// wiring is a group's term for how the ends of its edges are paired.
func (m *model) wiring(t totals) float64 {
	return m.factorials.of(t.degree[outward]) + m.factorials.of(t.degree[inward]) - m.factorials.of(t.inside) - float64(t.inside)*m.insideBonus
}

// histogram is a group's term for how many of its nodes have each degree. It rises as the group grows.
// The orderings of its nodes cancel against the partition's, but a directed graph has them once for each side.
func (m *model) histogram(t totals) float64 {
	length := combinatorics.LogPartitions(int(t.degree[outward]), int(t.size))
	if m.directed {
		length += combinatorics.LogPartitions(int(t.degree[inward]), int(t.size)) + m.factorials.of(t.size)
	}
	return length
}

// rowTerms adds up ln count! over the entries, with an edge's shared between its two ends.
func (m *model) rowTerms(l *level) float64 {
	sum := 0.0
	for _, e := range l.entries {
		if e.column < l.firstClass() {
			sum += m.factorials.of(e.count) / 2
		} else {
			sum += m.factorials.of(e.count)
		}
	}
	return sum
}

// length is what the search minimises, given the level of the groups. It leaves out what no partition changes.
func (m *model) length(groups *level) float64 {
	length := m.prior(groups.n) - m.rowTerms(groups)
	for _, group := range groups.nodes {
		length += m.wiring(group) + m.histogram(group)
	}
	return length
}

// fullLength returns the whole description length of a partition of the base level.
func (m *model) fullLength(base *level, labels cluster.Partition) float64 {
	groups := base.contracted(labels)
	length := m.prior(groups.n) - m.rowTerms(groups)
	var histograms []combinatorics.Restricted
	for _, group := range groups.nodes {
		length += m.wiring(group)
		for _, degree := range group.degree {
			histograms = append(histograms, combinatorics.Restricted{M: int(degree), N: int(group.size)})
		}
		if m.directed {
			length += m.factorials.of(group.size)
		}
	}
	// Pairings that only swap a node's own ends, parallel edges or loops make the same graph.
	length += m.rowTerms(base)
	for _, node := range base.nodes {
		length -= m.wiring(node)
	}
	return length + combinatorics.SumLogPartitions(histograms)
}
