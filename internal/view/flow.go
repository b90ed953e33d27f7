package view

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/cgdb/cgdb/internal/diag"
)

const (
	// MostVersions is how many columns a flow has room for.
	MostVersions = 16
	// MostBands is how many communities a column has room for. Of more, it has its largestBands, and then those that
	// are among the largest of another column.
	MostBands, largestBands = 16, 10
	// Around one community, each step has those that it exchanged most members with.
	// If there are more, none counts that exchanged less than a twentieth of its members.
	mostPartners, slightShare = 6, 20
)

// History is what a flow shows: some versions of a clustering, oldest first.
type History struct {
	Title, Summary string
	Versions       []Version
	Axis           []AxisRow
	// Only, if set, narrows the picture to one community and those that it exchanged members with.
	Only *int64
	// Name returns a community's name, or "".
	Name func(id int64) string
}

// AxisRow is a line under the columns, with a text for each.
type AxisRow struct {
	Title string
	Texts []string
}

// Version is a clustering as it once was, and how it came to be so since the [Version] before.
type Version struct {
	Number int64
	When   string // its window or its time, or ""
	// Sizes has at least the communities that could be drawn or that ever change, and Communities counts them all.
	Sizes       map[int64]int
	Communities int
	Lone        int // those of them that are one node
	// Joined and Left count the members that each community gained and lost, and Moves those that left one for another.
	Joined, Left map[int64]int
	Moves        map[[2]int64]Move
	// Events tells in words of each community's births, merges, splits and deaths.
	Events map[int64][]string
}

// hiddenLone returns how many lone nodes the flow counts apart from the communities, since it draws none of them.
func (v Version) hiddenLone() int {
	if v.Communities > MostBands {
		return v.Lone
	}
	return 0
}

// Move counts the nodes that left one community and joined another. A node that leaves or joins several at once is
// shared equally among its moves, so that Out and In add up to no more than the communities' sizes.
type Move struct {
	Nodes   int
	Out, In float64
}

// band is a community in one version.
type band struct {
	id      int64
	size    int
	rank    int // from the top of its column
	top     float64
	colour  colour
	in, out []*ribbon
}

// ribbon is the members that two bands of neighbouring columns have in common, or that moved between them.
type ribbon struct {
	Move
	from, to       *band
	fromTop, toTop float64
}

// flow is an alluvial diagram, after Rosvall and Bergstrom (2010).
type flow struct {
	History
	columns [][]*band
	scale   float64 // the height of one member
}

// Flow draws how communities grew, merged and split.
func Flow(h History) *Picture {
	f := newFlow(h)
	return &Picture{Notes: f.notes(), title: clean(h.Title), height: f.height(), paint: f.paint}
}

func newFlow(h History) *flow {
	f := &flow{History: h}
	chosen := f.largest
	if h.Only != nil {
		chosen = f.partners
	}
	for i, ids := range chosen() {
		var column []*band
		for rank, id := range ids {
			column = append(column, &band{id: id, size: h.Versions[i].Sizes[id], rank: rank})
		}
		f.columns = append(f.columns, column)
	}
	f.join()
	f.untangle()
	f.place()
	f.colourBands()
	return f
}

// Largest returns the ids with the highest counts, so many at most, in that order. It leaves out those that count 0.
func Largest(counts map[int64]int, most int) []int64 {
	largest := best[int64]{most: most, order: func(a, b int64) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }}
	for id, count := range counts {
		if count != 0 {
			largest.offer(id)
		}
	}
	return largest.sorted()
}

// largestOf is [Largest] among some ids, which may repeat.
func largestOf(ids []int64, counts map[int64]int, most int) []int64 {
	among := make(map[int64]int, len(ids))
	for _, id := range ids {
		among[id] = counts[id]
	}
	return Largest(among, most)
}

// largest chooses the communities of each column: all of them if there is room.
func (f *flow) largest() (columns [][]int64) {
	const thinnestShare = 250 // of the tallest column, below which a band is a sliver
	var prominent []int64
	least := 2 // a window leaves many nodes alone, and which of those were drawn would be chance
	for _, v := range f.Versions {
		ids := Largest(v.Sizes, MostBands)
		if v.Communities > MostBands {
			ids = ids[:largestBands]
			least = max(least, total(ids, v.Sizes)/thinnestShare)
		}
		columns, prominent = append(columns, ids), append(prominent, ids...)
	}
	for i, v := range f.Versions {
		if v.Communities > MostBands {
			columns[i] = slices.DeleteFunc(largestOf(prominent, v.Sizes, MostBands), func(id int64) bool { return v.Sizes[id] < least })
		}
	}
	return columns
}

func total(ids []int64, sizes map[int64]int) (sum int) {
	for _, id := range ids {
		sum += sizes[id]
	}
	return sum
}

// partners chooses one community and, at both ends of each step, those that it exchanged most members with.
func (f *flow) partners() [][]int64 {
	columns := make([][]int64, len(f.Versions))
	for i, v := range f.Versions {
		exchanged := map[int64]int{}
		for pair, move := range v.Moves {
			side := slices.Index(pair[:], *f.Only)
			if side >= 0 && (v.Communities <= MostBands || f.Versions[i-side].Sizes[pair[1-side]] > 1) { // of many, none that is a lone node
				exchanged[pair[1-side]] += move.Nodes
			}
		}
		if size := max(v.Sizes[*f.Only], v.Left[*f.Only]); len(exchanged) > mostPartners {
			maps.DeleteFunc(exchanged, func(_ int64, nodes int) bool { return nodes < size/slightShare })
		}
		columns[i] = append(Largest(exchanged, mostPartners), *f.Only)
		if i > 0 {
			columns[i-1] = append(columns[i-1], columns[i]...)
		}
	}
	for i, v := range f.Versions {
		columns[i] = largestOf(columns[i], v.Sizes, MostBands)
	}
	return columns
}

// join makes the ribbons.
func (f *flow) join() {
	for i := 1; i < len(f.columns); i++ {
		v := f.Versions[i]
		for _, from := range f.columns[i-1] {
			for _, to := range f.columns[i] {
				move := v.Moves[[2]int64{from.id, to.id}]
				if from.id == to.id {
					stayed := from.size - v.Left[from.id]
					move = Move{stayed, float64(stayed), float64(stayed)}
				}
				if move.Nodes > 0 {
					r := &ribbon{Move: move, from: from, to: to}
					from.out, to.in = append(from.out, r), append(to.in, r)
				}
			}
		}
	}
}

func (f *flow) leavesOut() bool {
	for i, column := range f.columns {
		if len(column) < f.Versions[i].Communities-f.Versions[i].hiddenLone() {
			return true
		}
	}
	return false
}

func (f *flow) countsLone() bool {
	return slices.ContainsFunc(f.Versions, func(v Version) bool { return v.hiddenLone() > 0 })
}

func (f *flow) notes() (notes []string) {
	if f.Only != nil {
		notes = append(notes, "Only community "+f.caption(*f.Only)+" is drawn, with up to "+diag.Count(mostPartners, "other")+" that it exchanged most members with in each step.")
	} else if f.leavesOut() {
		notes = append(notes, "Only the largest communities of each version are drawn; --community follows any other.")
	}
	return notes
}

func label(id int64) string { return strconv.FormatInt(id, 10) }

func (f *flow) caption(id int64) string {
	return entry{label: label(id), name: clean(f.Name(id))}.caption()
}
