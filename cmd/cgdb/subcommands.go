package main

import (
	"os"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/repl"
)

type importCommand struct {
	DB     directory   `arg:"" help:"The database's directory, made if absent."`
	Import repl.Import `embed:""`
	Limits limits      `embed:""`
}

// AfterApply is kong's last step in parsing, so a flag's bad value is wrong usage, and the database is not touched.
func (c *importCommand) AfterApply() error { return cgdb.ImportOptions(c.Import.Flags).Check() }

func (c *importCommand) Run() error { return do(c.DB, &c.Import, c.Limits.on(repl.Options{})) }

type exportCommand struct {
	DB     directory   `arg:"" help:"The database's directory."`
	Export repl.Export `embed:""`
	Limits limits      `embed:""`
}

func (c *exportCommand) AfterApply() error {
	return cgdb.ExportOptions(c.Export.Flags).Check(c.Export.File)
}

func (c *exportCommand) Run() error {
	return do(c.DB, &c.Export, c.Limits.on(repl.Options{ReadOnly: true}))
}

type drawCommand struct {
	DB     directory `arg:"" help:"The database's directory."`
	Draw   repl.Draw `embed:""`
	Limits limits    `embed:""`
}

func (c *drawCommand) AfterApply() error { return cgdb.DrawOptions(c.Draw.Flags).Check(c.Draw.File) }

func (c *drawCommand) Run() error {
	return do(c.DB, &c.Draw, c.Limits.on(repl.Options{ReadOnly: true}))
}

type watchCommand struct {
	DB    directory  `arg:"" help:"The database's directory."`
	Watch repl.Watch `embed:""`
}

func (c *watchCommand) AfterApply() error { return c.Watch.Check() }

func (c *watchCommand) Run() error {
	ctx, stop := untilSignal()
	defer stop()
	return c.Watch.Follow(ctx, string(c.DB))
}

type checkCommand struct {
	DB     directory `arg:"" help:"The database's directory."`
	Budget budget    `embed:""`
}

func (c *checkCommand) Run() error {
	return do(c.DB, repl.Check{}, c.Budget.on(repl.Options{ReadOnly: true}))
}

type backupCommand struct {
	DB     directory   `arg:"" help:"The database's directory."`
	Backup repl.Backup `embed:""`
	Budget budget      `embed:""`
}

func (c *backupCommand) Run() error {
	return do(c.DB, &c.Backup, c.Budget.on(repl.Options{ReadOnly: true}))
}

type restoreCommand struct {
	File string    `arg:"" help:"The backup; - is standard input."`
	DB   directory `arg:"" help:"The directory to make."`
}

func (c *restoreCommand) Run() (err error) {
	backup := os.Stdin
	if c.File != "-" {
		if backup, err = os.Open(c.File); err != nil {
			return err
		}
		defer backup.Close()
	}
	ctx, stop := untilSignal()
	defer stop()
	return cgdb.Restore(ctx, backup, string(c.DB))
}

type vacuumCommand struct {
	DB     directory `arg:"" help:"The database's directory."`
	Budget budget    `embed:""`
}

func (c *vacuumCommand) Run() error { return do(c.DB, repl.Vacuum{}, c.Budget.on(repl.Options{})) }
