package stored

import (
	"context"
	"iter"
	"maps"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/internal/alloc"
)

// outline is a whole tree in memory, with each note given to its community.
//
// One community may be several branches: it is at several levels if it is not split, and a dendrogram numbers its
// clusters apart from the labels. One of them, which has the lasting id if there is one, is the holder of its note.
type outline struct {
	c        *Clustering
	tree     Tree
	levels   int
	own      int      // the level of the labels
	branches []Branch // those of the tree and then, for a dendrogram, those of its labels
	listed   int      // the number that are the tree's
	named    map[int64][]int
	byID     map[int64]int
	byPrint  map[Fingerprint]int
	notes    map[int]*note // by holder
	isTidy   bool          // each note is stored at the home of its holder, and there are no others
}

const noBranch = -1

func (c *Clustering) readOutline(ctx context.Context) (*outline, error) {
	tree, err := c.Tree(ctx)
	if err != nil {
		return nil, err
	}
	sizes, own := tree.Sizes()
	count := tree.Len()
	o := &outline{
		c: c, tree: tree, levels: len(sizes), own: own, branches: slices.AppendSeq(alloc.Make[Branch](count)[:0], tree.Branches),
		named: make(map[int64][]int, count), byID: map[int64]int{}, byPrint: make(map[Fingerprint]int, count), notes: map[int]*note{},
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

// home returns where a holder's note belongs.
func (o *outline) home(holder int) address {
	if o.ownsID(holder) {
		return idAddress(o.branches[holder].Community)
	}
	return membersAddress(o.branches[holder].Fingerprint)
}

func (o *outline) placeNotes(ctx context.Context) error {
	if !o.c.hasNotes() {
		return nil
	}
	finder, shown := noteFinder{c: o.c}, map[address]bool{}
	for i, b := range o.branches {
		if o.holder(i) != i {
			continue
		}
		if n := finder.find(o.home(i), b.Fingerprint); n != nil {
			o.notes[i], shown[n.address] = n, true
		}
	}
	return o.placeChanged(ctx, slices.DeleteFunc(o.c.allNotes(), func(n *note) bool { return shown[n.address] }))
}

// placeChanged gives each note that no community shows to the community most like them, among those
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
	}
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

// tidy stores each note at the home of the community that shows it, and removes all others. After that, a change to one
// community's note is a change to no other's.
func (o *outline) tidy() error {
	if o.isTidy {
		return nil
	}
	o.isTidy = true
	homes, fresh := map[address]bool{}, map[Fingerprint]bool{}
	for holder, n := range o.notes {
		homes[o.home(holder)] = true
		if n.seen == o.branches[holder].Fingerprint {
			fresh[n.seen] = true
		}
	}
	for _, n := range o.c.allNotes() {
		if !homes[n.address] {
			o.c.removeNote(n.address)
		}
	}
	for _, holder := range slices.Sorted(maps.Keys(o.notes)) {
		n, b := o.notes[holder], &o.branches[holder]
		copied := n.seen != b.Fingerprint && (n.copied || fresh[n.seen])
		if n.address == o.home(holder) && n.copied == copied {
			continue
		}
		o.notes[holder] = &note{address: o.home(holder), seen: n.seen, copied: copied, members: encodeMembers(b.Members()), packed: n.packed}
		if err := o.c.putNote(o.notes[holder]); err != nil {
			return err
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
