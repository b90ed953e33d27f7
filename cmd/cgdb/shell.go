package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/alecthomas/kong"
	"github.com/dustin/go-humanize"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/repl"
)

type shellCommand struct {
	DB       directory `arg:"" optional:"" help:"The database's directory, made by the first write; by default a temporary database."`
	Command  []string  `short:"c" sep:"none" placeholder:"TEXT" help:"Run statements or dot commands, then exit. May be repeated."`
	File     []string  `short:"f" sep:"none" placeholder:"FILE" help:"Run the statements in a file, then exit. May be repeated."`
	Format   string    `enum:"${formats}" default:"table" placeholder:"NAME" help:"Print results as ${formats}."`
	Param    []param   `sep:"none" placeholder:"NAME=JSON" help:"Give a parameter its value. May be repeated."`
	ReadOnly bool      `help:"Refuse writes, and let other readers open the database too."`
	Timer    bool      `help:"Report how long each statement takes."`
	Raw      bool      `help:"Write CSV text exactly, with no guard against spreadsheet formulas."`
	Limits   limits    `embed:""`
}

// heapFloor is allocated and never touched, so that the collector does not run during a short statement.
const heapFloor = 16 << 20

func (c *shellCommand) Run(parsed *kong.Context) error {
	defer runtime.KeepAlive(make([]byte, heapFloor))
	settings := repl.Options{Format: c.Format, Params: cgdb.Params{}, Raw: c.Raw, Timer: c.Timer, ReadOnly: c.ReadOnly}
	for _, p := range c.Param {
		settings.Params[p.name] = p.value
	}
	shell, err := repl.Open(string(c.DB), c.Limits.on(settings))
	if err != nil {
		return err
	}
	if len(c.Command)+len(c.File) == 0 {
		err = shell.Interact(context.Background(), currentVersion())
	} else {
		err = c.runInOrder(context.Background(), shell, parsed.Path)
	}
	if errors.Is(err, repl.ErrQuit) {
		err = nil
	}
	return cmp.Or(err, shell.Close())
}

// runInOrder runs each -c and -f in the order that they were given.
func (c *shellCommand) runInOrder(ctx context.Context, shell *repl.Shell, path []*kong.Path) (err error) {
	for _, step := range path {
		switch {
		case err != nil || step.Flag == nil:
		case step.Flag.Short == 'c':
			err, c.Command = shell.Run(ctx, c.Command[0]), c.Command[1:]
		case step.Flag.Short == 'f':
			err, c.File = shell.RunFile(ctx, c.File[0]), c.File[1:]
		}
	}
	return err
}

type param struct {
	name  string
	value any
}

func (p *param) UnmarshalText(text []byte) (err error) {
	name, value, found := strings.Cut(string(text), "=")
	p.name = strings.TrimPrefix(name, "$")
	if !found || p.name == "" {
		return fmt.Errorf("expected NAME=JSON, but got %q", text)
	}
	if p.value, err = repl.ParseJSON(value); err != nil {
		return fmt.Errorf(`the value of %s is not JSON; text needs its own quotes, as in %[1]s='"ann"'`, p.name)
	}
	return nil
}

type limits struct {
	Timeout timeout `placeholder:"TIME" help:"Stop a statement or command after this long, such as 30s or 5m."`
	Budget  budget  `embed:""`
}

func (l limits) on(o repl.Options) repl.Options {
	o.Timeout = time.Duration(l.Timeout)
	return l.Budget.on(o)
}

type budget struct {
	Memory size `placeholder:"SIZE" help:"The memory that the process may use, such as 512MB or 4GB (three quarters of what is available)."`
}

func (b budget) on(o repl.Options) repl.Options {
	o.Memory = int64(b.Memory)
	return o
}

type timeout time.Duration

func (t *timeout) UnmarshalText(text []byte) error {
	duration, err := time.ParseDuration(string(text))
	*t = timeout(duration)
	if err != nil || duration < 0 {
		return fmt.Errorf("expected a time such as 30s or 5m, but got %q", text)
	}
	return nil
}

type size int64

func (s *size) UnmarshalText(text []byte) error {
	bytes, err := humanize.ParseBytes(string(text))
	*s = size(bytes)
	const leastBare = 100_000 // a smaller number was meant to have a unit
	_, notBare := strconv.Atoi(string(text))
	if err != nil || bytes == 0 || notBare == nil && bytes < leastBare || bytes > math.MaxInt64 {
		return fmt.Errorf("expected a size such as 512MB or 4GB, but got %q", text)
	}
	return nil
}
