package clustering

import (
	"context"
	"errors"
	"time"

	"github.com/cgdb/cgdb/exec/community/column"
	"github.com/cgdb/cgdb/exec/community/runner"
	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

func (m maintainer) recluster(ctx context.Context, call *proc.Call) error {
	var row []value.Value
	start := time.Now()
	err := editClustering(ctx, call, func(_ *stored.Set, c *stored.Clustering) error {
		changes := c.Pending
		mode, moved, err := m.update(ctx, call, c)
		row = []value.Value{
			value.String(mode), value.Int(changes), column.Int(moved), value.Int(c.Communities), column.Float(c.Modularity), value.Int(c.Version),
		}
		return err
	})
	if err != nil {
		return err
	}
	return call.Yield(append(row, column.Millis(time.Since(start)))...)
}

// UpdateLive updates a live clustering inside a commit.
func UpdateLive(ctx context.Context, tx *storage.Tx, c *stored.Clustering, find runner.Finder) error {
	_, _, err := maintainer{find}.update(ctx, &proc.Call{Tx: tx}, c)
	return explainLive(c, err)
}

func (m maintainer) update(ctx context.Context, call *proc.Call, c *stored.Clustering) (mode string, moved int, err error) {
	if c.Pending == 0 {
		return runner.ModeNone, 0, nil
	}
	a, err := m.algorithmOf(c)
	if err != nil {
		return "", 0, err
	}
	return a.Update(ctx, call, c)
}

func (m maintainer) algorithmOf(c *stored.Clustering) (*runner.Algorithm, error) {
	if a := m.find(c.Algorithm); a != nil {
		return a, nil
	}
	return nil, diag.New(diag.Procedure, "", "the clustering %s was made by %s, which this program has not registered", c.Property, c.Algorithm)
}

// explainLive explains why a commit failed on something that only a clustering minds.
func explainLive(c *stored.Clustering, err error) error {
	var cause *diag.Error
	if !errors.As(err, &cause) {
		return err
	}
	explained := *cause
	explained.Message = "the live clustering " + c.Property + " cannot take this change: " + cause.Message
	explained.Hint = ""
	return &explained
}
