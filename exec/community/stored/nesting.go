package stored

import (
	"context"
	"fmt"
	"strconv"

	"github.com/cgdb/cgdb/internal/alloc"
)

// Nested is a community in its place in the hierarchy. It can be used after its transaction has ended, but for its
// annotation, whose texts must be copied.
type Nested struct {
	// Label and Name are as in [Group].
	Label, Name string
	Annotation
	// Level is the lowest that has it, and Parent the place of the smallest community that is larger, or -1.
	Level, Parent int
	// OfLabels marks a community of the labels.
	OfLabels bool
	Members  func() []uint32 // those of the latest version, in increasing order
}

// Nesting returns each community of the hierarchy once, however many levels it is at, and before its parent.
// It returns nil if there are none but those of the labels.
func (d *Directory) Nesting(ctx context.Context) (all []Nested, err error) {
	if !d.c.hasLevels() {
		return nil, nil
	}
	if err := d.readOutline(ctx); err != nil {
		return nil, err
	}
	o := d.outline
	all = alloc.Make[Nested](len(o.byPrint))[:0]
	places := alloc.Make[int](len(o.branches)) // by holder, and one more than the place
	holders := alloc.Make[int](o.listed)
	for i, b := range o.branches[:o.listed] {
		if holders[i] = o.holder(i); places[holders[i]] == 0 {
			all = append(all, o.nested(holders[i], b.Level))
			places[holders[i]] = len(all)
		}
	}
	for i, b := range o.branches[:o.listed] {
		if b.Parent.IsNull() {
			continue
		}
		if parent := o.at(b.parentLevel, b.Parent.Int()); parent != noBranch && holders[parent] != holders[i] {
			all[places[holders[i]]-1].Parent = places[holders[parent]] - 1
		}
	}
	return all, nil
}

func (o *outline) nested(holder, level int) Nested {
	b, note := &o.branches[holder], o.notes[holder]
	return Nested{
		Label: o.label(holder), Name: note.name(), Annotation: o.c.annotation(note, b.Members),
		Level: level, Parent: noBranch, OfLabels: holder >= o.listed || b.hasID && b.Level == o.own, Members: b.Members,
	}
}

// label returns a community's lasting id, or else its level and its number there.
func (o *outline) label(holder int) string {
	b := &o.branches[holder]
	if o.ownsID(holder) {
		return strconv.FormatInt(b.Community, 10)
	}
	return fmt.Sprintf(levelLabel, b.Level, b.Community)
}
