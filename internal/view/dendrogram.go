package view

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/cgdb/cgdb/algorithms/metric"
	"github.com/cgdb/cgdb/internal/bit"
	"github.com/cgdb/cgdb/internal/diag"
)

const (
	mostTips = 120
	// A tree with more leaves than that shows only its largest roots, and the largest branches at each fork.
	mostRoots, widestFork = 10, 3
	tipHeight             = 14.0
	widestCaption         = 240.0
	mixed                 = -2
)

var tipFont, captionFont = font{size: 11, colour: black, anchor: end}, font{size: 11, colour: black, bold: true, halo: true}

// branch is what is known of everything under a point of a tree.
type branch struct {
	extent
	community               int32 // the rank by size of the one that all its nodes are in; none; or mixed
	firstChild, nextSibling int32
	bundled                 int // how many siblings it stands for, if it is not a branch of the tree itself
}

// extent tells a branch's nodes from those of any other, since branches nest.
type extent struct{ size, first int32 }

// absorb adds the nodes of another branch.
func (b *branch) absorb(other *branch) {
	if b.size == 0 {
		b.community, b.first = other.community, other.first
	}
	if b.community != other.community {
		b.community = mixed
	}
	b.extent = extent{b.size + other.size, min(b.first, other.first)}
}

func (t *Tree) gather(s Subject) (branches []branch, roots []int32) {
	clustering := &s.Clusterings[0]
	rank := slices.Repeat([]int32{none}, s.Graph.N())
	for r, i := range largestFirst(clustering) {
		for _, v := range clustering.Members[i] {
			rank[v] = int32(r)
		}
	}
	branches = slices.Repeat([]branch{{firstChild: none}}, len(t.parents))
	for i, parent := range t.parents {
		b := &branches[i]
		if i < len(t.Leaves) && t.Leaves[i] != none {
			b.extent, b.community = extent{1, t.Leaves[i]}, rank[t.Leaves[i]]
		}
		if b.size == 0 {
			continue
		} else if parent == none {
			roots = append(roots, int32(i))
			continue
		}
		p := &branches[parent]
		p.absorb(b)
		b.nextSibling, p.firstChild = p.firstChild, int32(i)
	}
	return branches, roots
}

// dendrogram is the part of a tree that is drawn.
type dendrogram struct {
	*Tree
	Subject
	branches []branch
	opened   map[int32][]int32 // the children of each branch that shows them
	labels   []string          // of the communities, by rank
	names    map[extent]string // of the communities at other levels
	steps    []int32           // the heights of the opened branches, in order
	measurer *metric.Measurer
	tipNames map[int32]string
	// The tips are at left, and the last step at right. y is that of the latest tip.
	left, right, y float64
}

// Dendrogram draws the top of a tree, from right to left, down to as many tips as can be read.
func Dendrogram(s Subject, t *Tree) *Picture {
	d := &dendrogram{Tree: t, Subject: s, opened: map[int32][]int32{}, names: map[extent]string{}, measurer: s.Measurer()}
	var roots []int32
	d.branches, roots = t.gather(s)
	for _, i := range largestFirst(&s.Clusterings[0]) {
		d.labels = append(d.labels, s.Clusterings[0].Caption(i))
	}
	for _, named := range s.Clusterings[0].OtherLevels {
		d.names[extent{int32(len(named.Members)), int32(named.Members[0])}] = named.Name
	}
	var notes []string
	part, axis := "", "Order of the merges →"
	if t.byLevel {
		axis = "Level of the hierarchy →"
	}
	slices.SortStableFunc(roots, d.largerFirst)
	if len(t.Leaves) > mostTips && len(roots) > mostRoots {
		notes = append(notes, "Left out: "+diag.Count(len(roots)-mostRoots, "smaller tree")+".")
		part, roots = "The "+diag.Count(mostRoots, "largest tree")+" · ", roots[:mostRoots]
	}
	tips := d.open(roots)
	if slices.ContainsFunc(tips, func(tip int32) bool { return d.branches[tip].size > 1 }) {
		notes = append(notes, "A tip with a count is a whole branch, named after its hub.")
	}
	d.chooseMargins(tips)
	return chart(s, part, headingHeight+tipHeight*float64(len(tips))+72, notes, func(c canvas) {
		d.y = headingHeight
		for _, root := range roots {
			d.paint(c, root)
		}
		d.paintAxis(c, axis)
	})
}

// across returns where the branches of one of the steps fork.
func (d *dendrogram) across(step int) float64 {
	return d.left + (d.right-d.left)*float64(step+1)/float64(len(d.steps))
}

// paintAxis numbers as many steps as there is room for: levels as community.hierarchy does, and merges from 1.
func (d *dendrogram) paintAxis(c canvas, title string) {
	const leastGap = 70
	for step, last := len(d.steps)-1, math.Inf(1); step >= 0; step-- {
		if x := d.across(step); x <= last-leastGap {
			c.line(at(x, d.y+10), at(x, d.y+15), 1, slate, 1)
			c.text(at(x, d.y+29), commas(int(d.steps[step])-bit.Of(d.byLevel)), tickFont)
			last = x
		}
	}
	c.line(at(d.left, d.y+10), at(d.right, d.y+10), 1, faint, 1)
	c.text(at((d.left+d.right)/2, d.y+52), title, axisFont)
}

func (d *dendrogram) largerFirst(a, b int32) int { return int(d.branches[b].size - d.branches[a].size) }

// open shows the children of one branch after another, the highest first, and returns the tips that are left.
func (d *dendrogram) open(roots []int32) (tips []int32) {
	for waiting := slices.Clone(roots); len(waiting) > 0; {
		slices.SortFunc(waiting, func(a, b int32) int { return cmp.Or(int(d.heights[b]-d.heights[a]), d.largerFirst(a, b), int(a-b)) })
		next := waiting[0]
		var children []int32
		for child := d.branches[next].firstChild; child != none; child = d.branches[child].nextSibling {
			children = append(children, child)
		}
		slices.SortStableFunc(children, d.largerFirst)
		if len(d.Leaves) > mostTips && len(children) > widestFork+1 {
			children = append(children[:widestFork], d.bundle(children[widestFork:]))
		}
		waiting = waiting[1:]
		if children == nil || len(tips)+len(waiting)+len(children) > mostTips {
			tips = append(tips, next)
			continue
		}
		d.opened[next] = children
		waiting = append(waiting, children...)
		d.steps = append(d.steps, d.heights[next])
	}
	slices.Sort(d.steps)
	d.steps = slices.Compact(d.steps)
	return tips
}

// bundle returns a new tip that stands for some siblings.
func (d *dendrogram) bundle(siblings []int32) int32 {
	all := branch{firstChild: none, bundled: len(siblings)}
	for _, sibling := range siblings {
		all.absorb(&d.branches[sibling])
	}
	d.branches = append(d.branches, all)
	tip := d.add(0)
	d.parents[tip] = d.parents[siblings[0]]
	return tip
}

func (d *dendrogram) colour(b int32) colour {
	if community := d.branches[b].community; community >= 0 {
		return palette[int(community)%len(palette)]
	}
	return slate
}

func (d *dendrogram) tipName(tip int32) string {
	size := int(d.branches[tip].size)
	if bundled := d.branches[tip].bundled; bundled > 0 {
		return diag.Count(size, "node") + " in " + diag.Count(bundled, "more group")
	}
	name := tipFont.shorten(clean(d.Name(d.measurer.Measure(d.nodesUnder(tip)).Hub)), widestCaption)
	if size > 1 {
		name += " + " + diag.Count(size-1, "other")
	}
	return name
}

// chooseMargins leaves room for the names of the tips, and for any caption, since it may stand at the last step.
func (d *dendrogram) chooseMargins(tips []int32) {
	d.tipNames = map[int32]string{}
	var before, after float64
	for _, tip := range tips {
		d.tipNames[tip] = d.tipName(tip)
		before = max(before, tipFont.width(d.tipNames[tip]))
	}
	for _, b := range slices.AppendSeq(slices.Clone(tips), maps.Keys(d.opened)) {
		after = max(after, captionFont.width(clean(d.caption(b))))
	}
	d.left, d.right = pageMargin+before+9, stillWidth-pageMargin-min(after, widestCaption)-6
}

// nodesUnder returns the nodes of a branch, in increasing order.
func (d *dendrogram) nodesUnder(root int32) (nodes []uint32) {
	for waiting := []int32{root}; len(waiting) > 0; waiting = waiting[1:] {
		b := waiting[0]
		if int(b) < len(d.Leaves) {
			nodes = append(nodes, uint32(d.Leaves[b]))
		}
		for child := d.branches[b].firstChild; child != none; child = d.branches[child].nextSibling {
			waiting = append(waiting, child)
		}
	}
	slices.Sort(nodes)
	return nodes
}

// paint draws a branch, and returns the point from which its parent goes on.
func (d *dendrogram) paint(c canvas, b int32) point {
	var joint point
	if children := d.opened[b]; children == nil {
		d.y += tipHeight
		joint = at(d.left, d.y)
		c.text(at(d.left-9, d.y+4), d.tipNames[b], tipFont)
		c.pie(joint, 3.5, []colour{d.colour(b)})
	} else {
		step, _ := slices.BinarySearch(d.steps, d.heights[b])
		x := d.across(step)
		var first, last point
		for i, child := range children {
			last = d.paint(c, child)
			if i == 0 {
				first = last
			}
			c.line(last, at(x, last.Y), 1.6, d.colour(child), 1)
		}
		c.line(at(x, first.Y), at(x, last.Y), 1.6, d.colour(b), 1)
		joint = at(x, (first.Y+last.Y)/2)
	}
	if caption := d.caption(b); caption != "" {
		room := min(widestCaption, stillWidth-joint.X-12)
		c.text(joint.Plus(at(6, -3)), captionFont.shorten(clean(caption), room), captionFont)
	}
	return joint
}

// caption names a branch that is a community of the labels or has a name, at the highest level that has it.
func (d *dendrogram) caption(b int32) string {
	own, parent := &d.branches[b], d.parents[b]
	switch {
	case own.community >= 0 && (parent == none || d.branches[parent].community == mixed):
		return d.labels[own.community]
	case own.bundled > 0 || parent != none && d.branches[parent].size == own.size:
		return ""
	}
	return d.names[own.extent]
}
