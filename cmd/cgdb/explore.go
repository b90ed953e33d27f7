package main

import (
	"fmt"
	"os"
	"time"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/repl"
	"github.com/cgdb/cgdb/server/explorer"
)

type exploreCommand struct {
	DB         directory        `arg:"" help:"The database's directory."`
	By         []string         `sep:"none" placeholder:"PROPERTY" help:"The property that holds the communities; by default the first stored clustering. Repeat it to choose those that the page switches among."`
	Caption    string           `placeholder:"PROPERTY" help:"The property that names nodes; by default name, label or id."`
	Title      string           `placeholder:"TEXT" help:"The heading."`
	MaxNodes   int              `placeholder:"N" help:"Draw a larger graph as its graph of communities (5000)."`
	Unweighted bool             `help:"Ignore the weights."`
	Port       uint16           `placeholder:"N" help:"The port on 127.0.0.1; by default any that is free."`
	Limits     limits           `embed:""`
	View       repl.ViewOptions `embed:"" group:"The part of the graph"`
}

func (c *exploreCommand) page() cgdb.DrawOptions {
	return cgdb.DrawOptions{
		By: c.By, Caption: c.Caption, Title: c.Title, MaxNodes: c.MaxNodes, Unweighted: c.Unweighted, Format: "html",
		ViewOptions: cgdb.ViewOptions(c.View),
	}
}

func (c *exploreCommand) AfterApply() error { return c.page().Check("") }

func (c *exploreCommand) Run() error {
	if err := repl.RequireDatabase(string(c.DB)); err != nil {
		return err
	}
	ctx, stop := untilSignal()
	defer stop()
	server, err := explorer.Start(ctx, string(c.DB), explorer.Options{
		Draw: c.page(), Port: int(c.Port), Memory: int64(c.Limits.Budget.Memory), Timeout: time.Duration(c.Limits.Timeout),
	})
	if err != nil && ctx.Err() != nil {
		return nil
	} else if err != nil {
		return err
	}
	fmt.Println(server.URL())
	fmt.Fprintln(os.Stderr, "Open that address in a browser on this machine. Ctrl-C stops.")
	<-ctx.Done()
	return server.Close()
}
