package incremental

import (
	"context"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/hostile"
	"github.com/cgdb/cgdb/internal/varint"
)

// In a signed graph, every weight and sum of this package is of the positive pairs alone, unless it is named Negative.

// negativeTable has one entry, a [negativeLayer], and is empty unless some pair is negative.
const negativeTable = "negative"

// negativeLayer is what a partition knows of the negative pairs as a whole.
type negativeLayer struct {
	Totals               // only its weights
	mostHostile []uint32 // the communities with the most negative weight
}

// NetLink returns the link of a pair whose relationships add up to a weight of either sign.
func NetLink(weight, forward float64) Link {
	if weight < 0 {
		return Link{Present: true, Negative: -weight}
	}
	return Link{Present: true, Weight: weight, Forward: forward}
}

// NegativeTotals returns the sums over the negative pairs, whose weights count as positive.
func (p *Partition) NegativeTotals() Totals { return p.negative.Totals }

// MostHostile returns a few communities that had the most negative weight in the last version.
func (p *Partition) MostHostile() []uint32 { return p.negative.mostHostile }

// negativePart returns the strength of a community in the negative layer.
func (c Community) negativePart() Community {
	return Community{Out: c.Negative / 2, In: c.Negative / 2}
}

func (p *Partition) absorbNegative(edge EdgeChange) {
	change := edge.After.Negative - edge.Before.Negative
	if change == 0 {
		return
	}
	p.negative.addWeight(change)
	if p.Of(edge.U) == p.Of(edge.V) {
		p.negative.Inner += change
	}
	for _, v := range [...]uint32{edge.U, edge.V} {
		p.add(p.Of(v), Community{Negative: change})
		p.Enqueue(v, max(change, -change))
	}
}

// startNegative adds up the negative layer of a full run.
func (c *Clustering) startNegative(ctx context.Context, g *graph.Graph, p cluster.Partition, communities []Community) error {
	parts := alloc.Make[Community](len(communities))
	if err := addWeights(ctx, g, p, parts); err != nil {
		return err
	}
	var layer negativeLayer
	layer.start(parts)
	for i, part := range parts {
		communities[i].Negative = part.Out + part.In
	}
	layer.mostHostile = hostile.Most(nil, len(parts), func(i int) float64 { return parts[i].Out })
	c.Store.Texts(negativeTable).Set(0, layer.encode())
	return nil
}

// saveNegative ends an update.
func (p *Partition) saveNegative() {
	if p.negative.Weight > 0 {
		candidates := slices.Concat(p.negative.mostHostile, p.Touched())
		slices.Sort(candidates)
		candidates = slices.Compact(candidates)
		p.negative.mostHostile = hostile.Most(nil, len(candidates), func(i int) float64 { return p.Community(candidates[i]).Negative })
		for i, place := range p.negative.mostHostile {
			p.negative.mostHostile[i] = candidates[place]
		}
	}
	if table, text := p.d.Store.Texts(negativeTable), p.negative.encode(); text != table.Get(0) {
		table.Set(0, text)
	}
}

func (l *negativeLayer) encode() string {
	if l.Weight == 0 {
		return ""
	}
	return string(varint.Append(varint.AppendFloats(nil, l.Weight, l.Inner, l.Expected, l.Unit, l.Peak, l.WeightAtReset), l.mostHostile...))
}

func decodeNegative(text string) (l negativeLayer) {
	if text == "" {
		return l
	}
	r := varint.NewReader([]byte(text))
	l.Totals = Totals{Weight: r.Float(), Inner: r.Float(), Expected: r.Float(), Unit: r.Float(), Peak: r.Float(), WeightAtReset: r.Float()}
	for r.More() {
		l.mostHostile = append(l.mostHostile, r.Uint32())
	}
	return l
}
