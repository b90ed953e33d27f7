package stored

import (
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// NameProperty is the property of a community that pictures and exports show.
const NameProperty = "name"

// Names returns the name of the community that each label stands for, or "" if it has none. It returns nil if none has.
func Names(tx *storage.Tx, property string, labels []value.Value) (names []string) {
	c := lookUp(tx, property)
	if c == nil || !c.hasNotes() {
		return nil
	}
	d := c.Directory()
	for i, label := range labels {
		n := d.noteOfLabel(label.Int())
		if n == nil || label.Kind() != value.KindInt {
			continue
		}
		if name, has := n.properties().Get(NameProperty); has {
			if names == nil {
				names = make([]string, len(labels))
			}
			names[i] = name.Plain()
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
