package storage

import (
	"testing"

	"github.com/cgdb/cgdb/internal/diag"
)

func TestDamageToStagedChunksChangesNothing(t *testing.T) {
	const nodes = 4 * ChunkNodes
	var batch RelBatch
	for node := range NodeID(nodes) {
		batch.Sources, batch.Targets = append(batch.Sources, node), append(batch.Targets, node*node%nodes)
	}
	s := &stepped{T: t, dir: t.TempDir()}
	s.open()
	write := func(damage func(*staging)) error {
		tx := s.set()
		defer tx.Rollback()
		tx.StagePast(0)
		_, err := tx.CreateNodes(t.Context(), nodes, nil)
		s.is(err, nil)
		batch.Type = tx.MakeType("T")
		s.is(tx.CreateRels(t.Context(), batch), nil)
		damage(tx.staging)
		return tx.Commit()
	}
	s.is(write(func(*staging) {}), nil)
	s.is(write(func(staged *staging) {
		_, err := staged.file.WriteAt([]byte("noise"), staged.end-5)
		s.is(err, nil)
	}), diag.Damaged)
	_ = s.Close() // it may report the same damage
	s.open()
	s.is(s.Check(t.Context()), nil)
	tx, err := s.Read()
	s.is(err, nil)
	if tx.NodeLimit() != nodes || tx.RelCount() != nodes {
		t.Errorf("%d nodes and %d relationships are stored", tx.NodeLimit(), tx.RelCount())
	}
	tx.Rollback()
	s.is(s.Close(), nil)
}
