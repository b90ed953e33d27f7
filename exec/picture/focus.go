package picture

import (
	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/view"
)

// focus returns the nodes that the options Community and Around narrow a network to.
func (d *drawing) focus(s view.Subject) (view.Focus, error) {
	first := s.Clusterings[0]
	switch {
	case d.Community != "":
		i, err := stored.Choose(first.Property, d.Community, first.Labels, first.Names)
		if err != nil {
			return view.Focus{}, err
		}
		if i < 0 {
			return view.Focus{}, diag.BadOption("%s has no community %s", first.Property, d.Community)
		}
		return view.Focus{Nodes: s.BestConnected(first.Members[i]), Note: "community " + first.Caption(i) + " of “" + first.Property + "”"}, nil
	case d.Around != "":
		id, hasIDs := d.Tx.Key("id")
		centres := d.nodesWhere(func(v uint32) bool { return hasIDs && d.Tx.NodeProperty(d.loaded.Nodes[v], id).Plain() == d.Around })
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

func (d *drawing) nodesWhere(wanted func(uint32) bool) (nodes []uint32) {
	for v := range uint32(len(d.loaded.Nodes)) {
		if wanted(v) {
			nodes = append(nodes, v)
		}
	}
	return nodes
}
