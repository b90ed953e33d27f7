package transfer

import (
	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// scope is the part of the graph that an export sees: what its options keep of a clustering's view, or of everything.
type scope struct {
	*subgraph.View
	tx        *storage.Tx
	selection subgraph.Selection
	labelOf   func(storage.NodeID) value.Value
}

func scopeOf(tx *storage.Tx, s Selection) (scope, error) {
	selection, found := stored.SelectionOf(tx, s.By)
	plain := !found || s.Community == "" && !s.Communities
	if plain {
		selection = subgraph.Selection{Weight: records.WeightProperty}
	}
	selection, err := selection.Override(tx, s.View, s.Notices)
	merges := s.View.Aggregation != "" && !s.Communities
	selection.Signed, selection.Lenient = selection.Signed || plain, !merges
	if merges {
		selection.Directed = !s.Undirected
	}
	return scope{subgraph.Open(tx, selection), tx, selection, stored.LinkedLabelReader(tx, s.By)}, err
}

// weigh returns a relationship's share of the weight between its ends.
func (s scope) weigh(r storage.Rel) (float64, error) {
	if !s.Sums() {
		return s.Share(r), nil
	}
	key, known := s.tx.Key(s.selection.Weight)
	if !known || s.selection.Weight == "" {
		return 1, nil
	}
	weight := s.tx.RelProperty(r.ID, key)
	if weight.IsNull() {
		return 1, nil
	}
	if !weight.IsNumber() {
		return 0, diag.New(diag.Type, "", "a relationship has the weight %.60s, which is not a number", weight)
	}
	return weight.Float(), nil
}
