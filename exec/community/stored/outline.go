package stored

import (
	"context"
	"iter"
	"maps"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
)

// outline is a whole tree in memory, with each note given to its community.
//
// One community may be several branches: it is at several levels if it is not split, and a dendrogram numbers its
// clusters apart from the labels. One of them, which has the lasting id if there is one, is the holder of its note.
type outline struct {
	c        *Clustering
	tree     Tree
	levels   int
	branches []Branch // those of the tree and then, for a dendrogram, those of its labels
	listed   int      // the number that are the tree's
	named    map[int64][]int
	byID     map[int64]int
	byPrint  map[Fingerprint]int
	notes    map[int]*note // by holder
	orphans  []*note       // their communities are gone
}

const noBranch = -1

func (c *Clustering) readOutline(ctx context.Context) (*outline, error) {
	tree, err := c.Tree(ctx)
	if err != nil {
		return nil, err
	}
	sizes, _ := tree.Sizes()
	o := &outline{
		c: c, tree: tree, levels: len(sizes), branches: slices.Collect(tree.Branches),
		named: map[int64][]int{}, byID: map[int64]int{}, byPrint: map[Fingerprint]int{}, notes: map[int]*note{},
	}
	o.listed = len(o.branches)
	if IsDendrogram(tree) {
		o.branches = slices.AppendSeq(o.branches, c.labelTree().Branches)
	}
	o.findHolders()
	return o, o.placeNotes(ctx)
}

// findHolders gives an id to the lowest branch that bears it. A higher one may borrow it, if it has none of its own.
func (o *outline) findHolders() {
	for i, b := range o.branches {
		if i < o.listed {
			o.named[b.Community] = append(o.named[b.Community], i)
		}
		if _, taken := o.byID[b.Community]; b.hasID && !taken {
			o.byID[b.Community] = i
		}
		if first, met := o.byPrint[b.Fingerprint]; !met || o.ownsID(i) && !o.ownsID(first) {
			o.byPrint[b.Fingerprint] = i
		}
	}
}

func (o *outline) ownsID(i int) bool {
	owner, found := o.byID[o.branches[i].Community]
	return found && owner == i
}

func (o *outline) holder(i int) int {
	b := &o.branches[i]
	if owner := o.byID[b.Community]; b.hasID && o.branches[owner].Fingerprint == b.Fingerprint {
		return owner
	}
	return o.byPrint[b.Fingerprint]
}

// at returns the branch that a cut at a level names so, or noBranch.
func (o *outline) at(level int, name int64) int {
	for _, i := range o.named[name] {
		if o.branches[i].Level <= level && level < o.branches[i].parentLevel {
			return i
		}
	}
	return noBranch
}

func (o *outline) placeNotes(ctx context.Context) error {
	for _, n := range o.c.notesByID().all() {
		if i, found := o.byID[n.key]; found {
			o.notes[i] = n
		} else {
			o.orphans = append(o.orphans, n)
		}
	}
	var changed []*note
	for _, n := range o.c.notesByMembers().all() {
		i, found := o.byPrint[Fingerprint(n.key)]
		switch {
		case !found:
			changed = append(changed, n)
		case o.notes[i] == nil:
			o.notes[i] = n
		default:
			o.orphans = append(o.orphans, n)
		}
	}
	return o.placeChanged(ctx, changed)
}

// placeChanged gives each note whose members are no longer one community to the community most like them, among those
// with no id and no note. They must share at least half of all their nodes.
func (o *outline) placeChanged(ctx context.Context, notes []*note) error {
	if len(notes) == 0 {
		return nil
	}
	leaves := map[uint32]int{}
	for i, b := range o.branches[:o.listed] {
		if b.Level == 0 {
			for _, node := range b.Members() {
				leaves[node] = i
			}
		}
	}
	const whole = 1 << 20 // a match takes whole numbers, so shares are in parts of this
	var candidates []cluster.Overlap
	for k, n := range notes {
		if err := ctx.Err(); err != nil {
			return err
		}
		members := decodeMembers(n.members)
		for i, shared := range o.overlaps(members, leaves) {
			holder := o.holder(i)
			union := len(members) + o.branches[i].Size - shared
			if 2*shared >= union && !o.ownsID(holder) && o.notes[holder] == nil {
				pair := cluster.Pair{Old: int64(k), New: uint32(holder)}
				candidates = append(candidates, cluster.Overlap{Pair: pair, Shared: int(whole * float64(shared) / float64(union))})
			}
		}
	}
	for holder, k := range cluster.Match(candidates) {
		o.notes[int(holder)] = notes[k]
		notes[k] = nil
	}
	o.orphans = append(o.orphans, slices.DeleteFunc(notes, func(n *note) bool { return n == nil })...)
	return nil
}

// overlaps counts the members in each branch that is at most twice as large as they are many.
func (o *outline) overlaps(members []uint32, leaves map[uint32]int) map[int]int {
	shared := map[int]int{}
	parents := map[int]int{}
	small := func(i int) bool { return i != noBranch && o.branches[i].Size <= 2*len(members) }
	for _, node := range members {
		leaf, found := leaves[node]
		if !found || !small(leaf) {
			continue
		}
		shared[leaf]++
		for i := leaf; small(i); i = parents[i] {
			if _, met := parents[i]; met {
				break
			}
			parents[i] = o.at(o.branches[i].parentLevel, o.branches[i].Parent.Int())
		}
	}
	for _, i := range slices.Sorted(maps.Keys(parents)) { // children come before their parents
		if small(parents[i]) {
			shared[parents[i]] += shared[i]
		}
	}
	return shared
}

// tidy removes the notes that have no community, and moves to its id the note of a community that has gained one.
func (o *outline) tidy() error {
	for _, n := range o.orphans {
		o.c.tableOf(n).remove(n.key)
	}
	o.orphans = nil
	for holder, n := range o.notes {
		if o.ownsID(holder) && n.members != "" {
			moved := &note{key: o.branches[holder].Community, seen: n.seen, properties: n.properties}
			if err := o.c.replaceNote(n, moved); err != nil {
				return err
			}
			o.notes[holder] = moved
		}
	}
	return nil
}

// AnnotatedBranches yields the branches of the clustering's [Tree], each with its annotation.
func (c *Clustering) AnnotatedBranches(ctx context.Context) (iter.Seq2[Branch, Annotation], error) {
	if !c.hasNotes() { // then the branches need not all be held at once
		tree, err := c.Tree(ctx)
		return func(yield func(Branch, Annotation) bool) {
			tree.Branches(func(b Branch) bool { return yield(b, c.annotation(nil, nil)) })
		}, err
	}
	o, err := c.readOutline(ctx)
	return func(yield func(Branch, Annotation) bool) {
		for i, b := range o.branches[:o.listed] {
			if !yield(b, c.annotation(o.notes[o.holder(i)], b.Members)) {
				return
			}
		}
	}, err
}
