package subgraph

import (
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/storage"
)

// Check refuses a misspelt name, which would otherwise give an empty or unweighted graph without a word.
// While there are no nodes, or no relationships, their names cannot be told from misspellings and all pass.
func (s Selection) Check(tx *storage.Tx, defaultWeight string) error {
	for _, name := range s.Labels {
		if _, known := tx.Label(name); !known && tx.NodeCount() > 0 {
			return diag.New(diag.Argument, "", "no node has the label %s", name).Suggest(name, tx.LabelNames())
		}
	}
	for _, name := range s.Types {
		if _, known := tx.Type(name); !known && tx.RelCount() > 0 {
			return diag.New(diag.Argument, "", "no relationship has the type %s", name).Suggest(name, tx.TypeNames())
		}
	}
	// A relationship may lack its weight, so an unknown weight is suspect only when a real one is spelt much like it.
	if _, known := tx.Key(s.Weight); known || s.Weight == "" || s.Weight == defaultWeight {
		return nil
	}
	var inUse []string
	for key, name := range tx.KeyNames() {
		if tx.RelKeyCount(storage.KeyID(key)) > 0 {
			inUse = append(inUse, name)
		}
	}
	if err := diag.New(diag.Argument, "", "no relationship has the property %s", s.Weight).Suggest(s.Weight, inUse); err.Hint != "" {
		return err
	}
	return nil
}
