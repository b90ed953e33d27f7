package stored

import (
	"context"
	"slices"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// AnyLevel stands for the level of a community that is named by its lasting id.
const AnyLevel = -1

// Directory finds the communities of one version, and their annotations. It finds one of the labels at the cost of its
// members. For any other it reads the whole hierarchy, once.
type Directory struct {
	c       *Clustering
	labels  map[int64][]uint32 // the members of every label, once the index has fallen short
	notes   noteFinder
	outline *outline
	cuts    map[int]map[uint32][]int64
}

// Directory returns a directory of the latest version.
func (c *Clustering) Directory() *Directory {
	return &Directory{c: c, notes: noteFinder{c: c}, cuts: map[int]map[uint32][]int64{}}
}

// Directories holds directories by property, from one use to the next.
type Directories map[string]*Directory

// Open returns the directory of a clustering, which is a new one if the clustering has another version by now.
func (all Directories) Open(tx *storage.Tx, property string) (*Directory, error) {
	c := lookUp(tx, property)
	if c == nil {
		return nil, unknownClustering(property, Properties(tx))
	}
	if d := all[property]; d == nil || d.c.tx != tx || d.c.Version != c.Version {
		all[property] = c.Directory()
	}
	return all[property], nil
}

// members returns those that the latest version gives one of the labels' communities, or nil if it has no such id.
func (d *Directory) members(id int64) []uint32 {
	if d.labels == nil {
		latest, _ := d.c.open()
		if members, complete := latest.Members(id); complete {
			return members
		}
		d.labels = d.c.labelTree().members // some have been deleted or relabelled since, or it is not a label
	}
	return d.labels[id]
}

// noteOfLabel returns the note of one of the labels' communities, or nil.
func (d *Directory) noteOfLabel(id int64) *note {
	if !d.c.hasNotes() {
		return nil
	}
	members := d.members(id)
	if members == nil { // a label set by hand may be the id of a parent
		return nil
	}
	return d.notes.find(idAddress(id), fingerprintOf(members...))
}

// Annotation returns that of one of the labels' communities.
func (d *Directory) Annotation(id int64) Annotation {
	return d.c.annotation(d.noteOfLabel(id), func() []uint32 { return d.members(id) })
}

// Lifetime is [Clustering.Lifetime].
func (d *Directory) Lifetime(id int64, size int) (born int64, turnover float64) {
	return d.c.Lifetime(id, size)
}

func (d *Directory) readOutline(ctx context.Context) error {
	if d.outline != nil {
		return nil
	}
	o, err := d.c.readOutline(ctx)
	if err == nil {
		d.outline = o
	}
	return err
}

// find returns the place in the outline of a community's holder.
func (d *Directory) find(ctx context.Context, community int64, level int) (holder int, err error) {
	if err := d.readOutline(ctx); err != nil {
		return 0, err
	}
	o := d.outline
	if level == AnyLevel {
		if i, found := o.byID[community]; found {
			return i, nil
		}
		return 0, diag.New(diag.Argument, "", "%s has no community with the id %d", d.c.Property, community).
			WithHint("community.list gives the ids; a row of community.hierarchy needs its {level: ...}")
	}
	if err := d.c.CheckLevel(level, o.levels); err != nil {
		return 0, err
	}
	if i := o.at(level, community); i != noBranch {
		return o.holder(i), nil
	}
	return 0, diag.New(diag.Argument, "", "%s has no community %d at level %d", d.c.Property, community, level).
		WithHint("community.hierarchy lists them")
}

// Members returns the members of a community in the latest version, in increasing order, and a function that gives the
// communities of any node at the same level.
func (d *Directory) Members(ctx context.Context, community int64, level int) (members []uint32, of func(node uint32) []int64, err error) {
	holder, err := d.find(ctx, community, level)
	if err != nil {
		return nil, nil, err
	}
	if level == AnyLevel {
		level = d.outline.branches[holder].Level
	}
	if d.cuts[level] == nil {
		cut := map[uint32][]int64{}
		nodes, communities := d.outline.tree.Cut(level)
		for i, node := range nodes {
			cut[node] = append(cut[node], communities[i])
		}
		d.cuts[level] = cut
	}
	return d.outline.branches[holder].Members(), d.withLinkers(d.cuts[level]), nil
}

// withLinkers reads a cut, which holds no linker. It puts a linker wherever the members of its own communities are.
func (d *Directory) withLinkers(cut map[uint32][]int64) func(node uint32) []int64 {
	latest, _ := d.c.open()
	parts := map[int64][]int64{} // by label
	return func(node uint32) []int64 {
		communities := cut[node]
		for _, id := range latest.LinkerLabel(node) {
			if parts[id] == nil {
				for _, member := range d.members(id) {
					parts[id] = append(parts[id], cut[member]...)
				}
				slices.Sort(parts[id])
				parts[id] = slices.Compact(parts[id])
			}
			communities = slices.Concat(communities, parts[id])
		}
		return communities
	}
}

// Labelled returns the nodes that carry an id now, in increasing order. Some may be outside the subgraph.
func (d *Directory) Labelled(id int64) []uint32 {
	nodes := d.c.tx.Seek(nil, d.c.indexName(), value.Int(id))
	slices.Sort(nodes)
	return slices.Compact(nodes)
}

// IDReader returns a function that gives the ids that a member carries now, or those of a linker's communities.
func (d *Directory) IDReader() func(node uint32) []int64 {
	labelOf := LabelReader(d.c.tx, d.c.Property)
	latest, _ := d.c.open()
	return func(node uint32) []int64 {
		if ids, _ := d.c.parseLabel(labelOf(node)); ids != nil {
			return ids
		}
		return latest.LinkerLabel(node)
	}
}
