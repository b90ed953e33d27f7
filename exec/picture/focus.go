package picture

import (
	"cmp"
	"context"

	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/view"
)

// focus returns the nodes that the options Community and Around narrow a network to.
func (d *drawing) focus(ctx context.Context, s view.Subject) (view.Focus, error) {
	switch {
	case d.Community != "":
		nodes, caption, err := d.community(ctx, &s.Clusterings[0])
		if err != nil {
			return view.Focus{}, err
		}
		return view.Focus{Nodes: s.BestConnected(nodes), Note: "community " + caption + " of “" + d.By[0] + "”"}, nil
	case d.Around != "":
		identifier := d.Tx.Identifier()
		centres := d.nodesWhere(func(v uint32) bool {
			id := identifier.ID(d.loaded.Nodes[v])
			return !id.IsNull() && id.Plain() == d.Around
		})
		if centres == nil {
			centres = d.nodesWhere(func(v uint32) bool { return s.Name(v) == d.Around })
		}
		if centres == nil {
			return view.Focus{}, diag.BadOption("no node has the id or caption %s", d.Around)
		}
		note := "what is within " + diag.Count(d.Hops, "hop") + " of " + s.Name(centres[0])
		return view.Focus{Nodes: view.Around(s.Graph, centres, d.Hops), Centres: len(centres), Note: note}, nil
	}
	return view.Focus{}, nil
}

// community returns the nodes and the caption of the chosen community, which may be at any level.
func (d *drawing) community(ctx context.Context, shown *view.Clustering) (nodes []uint32, caption string, err error) {
	i, err := stored.Choose(shown.Property, d.Community, shown.Labels, shown.Names)
	if err != nil {
		return nil, "", err
	}
	if i >= 0 {
		return shown.Members[i], shown.Caption(i), nil
	}
	if c, absent := d.clusterings.Find(shown.Property); absent == nil {
		group, has, err := c.Directory().ChooseGroup(ctx, d.Community)
		if err != nil {
			return nil, "", err
		}
		nodes, caption = d.nodesWhere(func(v uint32) bool { return has(d.loaded.Nodes[v]) }), cmp.Or(group.Name, group.Label)
	}
	if nodes == nil {
		return nil, "", diag.BadOption("%s has no community %s", shown.Property, d.Community)
	}
	return nodes, caption, nil
}

func (d *drawing) nodesWhere(wanted func(uint32) bool) (nodes []uint32) {
	for v := range uint32(len(d.loaded.Nodes)) {
		if wanted(v) {
			nodes = append(nodes, v)
		}
	}
	return nodes
}
