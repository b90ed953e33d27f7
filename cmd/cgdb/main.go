// Command cgdb is the shell and the command line of the cgdb graph database.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/internal/hugepage"
	"github.com/cgdb/cgdb/internal/memory"
	"github.com/cgdb/cgdb/repl"
)

// The exit statuses.
const (
	succeeded  = 0
	failed     = 1
	wrongUsage = 2
)

// version is set by a release's build, with -ldflags "-X main.version=...".
var version string

type commandLine struct {
	Shell   shellCommand   `cmd:"" default:"withargs" help:"Open the shell, or run statements. The word shell may be left out."`
	Import  importCommand  `cmd:"" help:"Add the nodes and relationships of files, all or nothing."`
	Export  exportCommand  `cmd:"" help:"Write the graph to a file."`
	Draw    drawCommand    `cmd:"" help:"Draw the communities, as a page or a picture."`
	Explore exploreCommand `cmd:"" help:"Serve the page of the communities to your browser, with every node, until interrupted."`
	Serve   serveCommand   `cmd:"" help:"Hold the database and share it with your other processes, until interrupted."`
	Watch   watchCommand   `cmd:"" help:"Print the events of a clustering as JSON lines, until interrupted."`
	Check   checkCommand   `cmd:"" help:"Verify everything that is stored."`
	Backup  backupCommand  `cmd:"" help:"Write a backup."`
	Restore restoreCommand `cmd:"" help:"Make a new database from a backup."`
	Vacuum  vacuumCommand  `cmd:"" help:"Give back the disk space of overwritten data."`

	LendFiles   lendFilesCommand   `cmd:"" hidden:""`
	SparkDriver sparkDriverCommand `cmd:"" hidden:""`
	SparkTask   sparkTaskCommand   `cmd:"" hidden:""`

	Version kong.VersionFlag `help:"Print the version."`
}

const description = `cgdb is a graph database whose communities are stored data.

  cgdb import social.db friends.csv
  cgdb social.db -c "CALL louvain.write('community')"
  cgdb social.db

Run "cgdb shell --help" for the flags that go with statements.`

func main() {
	hugepage.AllowLastingAdvice()
	memory.OwnProcess()
	os.Exit(run(os.Args[1:]))
}

func run(arguments []string) int {
	parser := kong.Must(&commandLine{}, kong.Name("cgdb"), kong.Description(description), kong.WithHyphenPrefixedParameters(true),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}), repl.Variables(), kong.Vars{"version": "cgdb " + currentVersion()})
	if len(arguments) > 0 && (arguments[0] == "help" || arguments[0] == "version") {
		arguments = slices.Concat(arguments[1:], []string{"--" + arguments[0]}) // rather than make a database of that name
	}
	parsed, err := parser.Parse(arguments)
	if err != nil {
		if ours, ok := errors.AsType[*cgdb.Error](err); !ok || ours.Hint == "" {
			err = fmt.Errorf("%w\nhint: cgdb --help tells how to use it", err)
		}
		repl.Report(err)
		return wrongUsage
	}
	if err := parsed.Run(); err != nil {
		repl.Report(err)
		return failed
	}
	return succeeded
}

func currentVersion() string {
	if build, ok := debug.ReadBuildInfo(); ok && version == "" {
		return strings.Trim(build.Main.Version, "()")
	}
	return version
}

// untilSignal returns a context that ends at Ctrl-C or SIGTERM. A second signal ends the process, which may be blocked on
// its input or output.
func untilSignal() (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

// do runs one command on a database.
func do(dir directory, command repl.Command, options repl.Options) error {
	shell, err := repl.Open(string(dir), options)
	if err != nil {
		return err
	}
	err = shell.Do(context.Background(), command)
	return cmp.Or(err, shell.Close())
}

// directory is the argument that names a database.
type directory string

// UnmarshalText refuses the empty name that an unset variable gives, which would put the data in a temporary database.
func (d *directory) UnmarshalText(text []byte) error {
	*d = directory(text)
	if *d == "" {
		return errors.New("the name of the database is empty")
	}
	return nil
}
