package repl

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/server/client"
)

// Watch prints a clustering's events. It is no [Command], as it must not keep the database open.
type Watch struct {
	Property string `arg:"" help:"The clustering."`
	Since    *int64 `placeholder:"VERSION" help:"Start after this version; 1 gives all the events. By default, start after the latest."`
}

// Check finds what is wrong with the flags, whatever the database holds.
func (c *Watch) Check() error {
	if c.Since != nil && *c.Since < 0 {
		return fmt.Errorf("--since must be a version number, not %d", *c.Since)
	}
	return nil
}

// eventLine has the columns of community.events, and then what only a watch tells.
type eventLine struct {
	Version    int64      `json:"version"`
	Event      string     `json:"event"`
	Community  int64      `json:"community"`
	Others     []int64    `json:"others"`
	Size       int        `json:"size"`
	Time       *time.Time `json:"time"`
	SizeBefore *int       `json:"sizeBefore"`
	Joined     *int       `json:"joined"`
	Left       *int       `json:"left"`
	JoinedIDs  []any      `json:"joinedIds"`
	LeftIDs    []any      `json:"leftIds"`
	// The nodes' own numbers serve where they have no id property.
	JoinedNodes []int64 `json:"joinedNodes"`
	LeftNodes   []int64 `json:"leftNodes"`
	Last        bool    `json:"last"`
}

func newEventLine(e cgdb.Event) eventLine {
	line := eventLine{Version: e.Version, Event: e.Kind, Community: e.Community, Others: e.Others, Size: e.Size, Last: e.Last}
	if !e.Time.IsZero() { // release 0.1.0 stored none of these
		line.Time, line.SizeBefore = &e.Time, &e.SizeBefore
		line.Joined, line.Left = new(len(e.Joined)), new(len(e.Left))
	}
	line.JoinedIDs, line.JoinedNodes = identify(e.Joined)
	line.LeftIDs, line.LeftNodes = identify(e.Left)
	return line
}

func identify(members []cgdb.Member) (ids []any, nodes []int64) {
	for _, member := range members {
		ids = append(ids, member.ID)
		nodes = append(nodes, member.Node)
	}
	return ids, nodes
}

// Follow prints the events of the database in dir until ctx is done, which is no error. It prints whole versions only.
func (c *Watch) Follow(ctx context.Context, dir string) error {
	o := cgdb.WatchOptions{InUse: sync.OnceFunc(func() {
		fmt.Fprintln(os.Stderr, "note: another program has the database open and does not share it; its events are printed when it closes the database")
	})}
	if c.Since != nil {
		o.Since = max(*c.Since, 1) // 0 means all, as it does for community.events
	}
	events, err := client.Watch(ctx, dir, c.Property, o)
	if err != nil {
		return unlessCancelled(err)
	}
	var lines []byte
	for event, err := range events {
		if err != nil {
			return unlessCancelled(err)
		}
		lines = append(appendJSON(lines, newEventLine(event)), '\n')
		if !event.Last {
			continue
		}
		if _, err := os.Stdout.Write(lines); err != nil {
			return err
		}
		lines = lines[:0]
	}
	return nil
}

func unlessCancelled(err error) error {
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}
