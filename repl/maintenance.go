package repl

import (
	"context"
	"errors"
	"io"

	"github.com/cgdb/cgdb/internal/wholefile"
)

// Check verifies all that is stored.
type Check struct{}

func (Check) run(ctx context.Context, s *Shell) error {
	err := s.db.Check(ctx)
	if err == nil {
		s.note(plain, "ok: the database is whole and consistent")
	}
	return err
}

// Vacuum gives back the disk space of what has been overwritten.
type Vacuum struct{}

func (Vacuum) run(ctx context.Context, s *Shell) error {
	if err := s.outsideTransaction(); err != nil {
		return err
	}
	return s.db.Vacuum(ctx)
}

// Backup writes the latest commit to a file.
type Backup struct {
	File string `arg:"" help:"The backup to write; - is standard output."`
}

func (c *Backup) run(ctx context.Context, s *Shell) error {
	if err := s.outsideTransaction(); err != nil {
		return err
	}
	if c.File != "-" {
		return wholefile.Write(c.File, func(w io.Writer) error { return s.db.Backup(ctx, w) })
	}
	if s.out.terminal {
		return errors.New("a backup is not text; name a file, or redirect standard output")
	}
	return s.db.Backup(ctx, s.out)
}
