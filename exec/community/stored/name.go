package stored

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// NameProperty is the property of a community that pictures and exports show.
const NameProperty = "name"

// name returns "" for a note that has none, or is nil.
func (n *note) name() string {
	if n != nil {
		if name, has := n.properties().Get(NameProperty); has {
			return name.Plain()
		}
	}
	return ""
}

// Names returns the name of the community that each label stands for, or "" if it has none. It returns nil if none has.
func Names(tx *storage.Tx, property string, labels []value.Value) (names []string) {
	c := lookUp(tx, property)
	if c == nil || !c.hasNotes() {
		return nil
	}
	d := c.Directory()
	for i, label := range labels {
		if name := d.noteOfLabel(label.Int()).name(); name != "" && label.Kind() == value.KindInt {
			if names == nil {
				names = make([]string, len(labels))
			}
			names[i] = name
		}
	}
	return names
}

// Choose returns the place of the community that has some text as its label or, failing that, as its name; or -1.
// It refuses a name that several have.
func Choose(property, text string, labels, names []string) (int, error) {
	if i := slices.Index(labels, text); i >= 0 {
		return i, nil
	}
	var bearers []string
	for i, name := range names {
		if name == text {
			bearers = append(bearers, labels[i])
		}
	}
	if len(bearers) > 1 {
		return 0, diag.New(diag.Argument, "", "%d communities of %s are named %s", len(bearers), property, text).
			WithHint("give one of their ids: %.200s", strings.Join(bearers, ", "))
	}
	return slices.Index(names, text), nil
}

// Group is a community at any level of a clustering.
type Group struct {
	// Label is its lasting id, or else its level and number as in L0-12.
	Label string
	Name  string // empty if it has none
	// Members are those of the latest version, in increasing order.
	Members []uint32
}

// levelLabel spells a community by its level and its number there.
const levelLabel = "L%d-%d"

func (o *outline) group(holder int) Group {
	return Group{Label: o.label(holder), Name: o.notes[holder].name(), Members: o.branches[holder].Members()}
}

// namedHolders returns the communities that have a name and are not those of the labels, finest first.
func (d *Directory) namedHolders(ctx context.Context) (holders []int, err error) {
	if !d.c.hasNotes() || !d.c.hasLevels() {
		return nil, nil
	}
	if err := d.readOutline(ctx); err != nil {
		return nil, err
	}
	o := d.outline
	return slices.DeleteFunc(slices.Sorted(maps.Keys(o.notes)), func(i int) bool {
		return o.notes[i].name() == "" || i >= o.listed || o.branches[i].hasID && o.branches[i].Level == o.own
	}), nil
}

// NamedGroups returns the communities above and below the labels that have a name, finest first.
func (d *Directory) NamedGroups(ctx context.Context) (groups []Group, err error) {
	holders, err := d.namedHolders(ctx)
	for _, holder := range holders {
		groups = append(groups, d.outline.group(holder))
	}
	return groups, err
}

// ChooseGroup finds a community above or below the labels by its id, its level and number, or its name. It also returns
// a test for its members and its linkers.
func (d *Directory) ChooseGroup(ctx context.Context, text string) (g Group, has func(node uint32) bool, err error) {
	community, level, err := d.parseGroup(ctx, text)
	if err != nil {
		return g, nil, err
	}
	holder, err := d.find(ctx, community, level)
	if err != nil {
		return g, nil, err
	}
	_, of, err := d.Members(ctx, community, level)
	return d.outline.group(holder), func(node uint32) bool { return slices.Contains(of(node), community) }, err
}

func (d *Directory) parseGroup(ctx context.Context, text string) (community int64, level int, err error) {
	if err := d.readOutline(ctx); err != nil {
		return 0, 0, err
	}
	o := d.outline
	if id, err := strconv.ParseInt(text, 10, 64); err == nil {
		if _, found := o.byID[id]; found {
			return id, AnyLevel, nil
		}
	}
	if _, err := fmt.Sscanf(text, levelLabel, &level, &community); err == nil && level >= 0 && text == fmt.Sprintf(levelLabel, level, community) {
		return community, level, nil
	}
	holders, err := d.namedHolders(ctx)
	if err != nil {
		return 0, 0, err
	}
	labels, names := make([]string, len(holders)), make([]string, len(holders))
	for i, holder := range holders {
		b := &o.branches[holder]
		labels[i], names[i] = fmt.Sprintf(levelLabel, b.Level, b.Community), o.notes[holder].name()
	}
	i, err := Choose(d.c.Property, text, labels, names)
	switch {
	case err != nil:
		return 0, 0, err
	case i < 0:
		return 0, 0, diag.New(diag.Argument, "", "%s has no community %s", d.c.Property, text).
			WithHint("give an id, a name, or a level and a number from community.hierarchy, as in L0-12")
	}
	return o.branches[holders[i]].Community, o.branches[holders[i]].Level, nil
}
