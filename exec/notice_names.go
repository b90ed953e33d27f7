package exec

import (
	"fmt"
	"sync/atomic"

	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/query"
	"github.com/cgdb/cgdb/query/sema"
	"github.com/cgdb/cgdb/storage"
)

// mostUnknownNames bounds the notices of one statement, each of which searches all names for the nearest.
const mostUnknownNames = 10

// expectedName is a name that a statement reads, with what earlier runs learnt about it.
type expectedName struct {
	sema.Mention
	number atomic.Uint32
	absent atomic.Pointer[absence]
}

// absence is the notice for a name that is not among some others.
type absence struct {
	among  []string
	notice string
}

func expectedNames(mentions []sema.Mention) []expectedName {
	names := make([]expectedName, len(mentions))
	for i, mention := range mentions {
		names[i].Mention = mention
	}
	return names
}

func namesOf(tx *storage.Tx, kind sema.NameKind) []string {
	switch kind {
	case sema.LabelName:
		return tx.LabelNames()
	case sema.TypeName:
		return tx.TypeNames()
	default:
		return tx.KeyNames()
	}
}

func numberOf(tx *storage.Tx, name sema.Name) (uint32, bool) {
	switch name.Kind {
	case sema.LabelName:
		label, found := tx.Label(name.Text)
		return uint32(label), found
	case sema.TypeName:
		relType, found := tx.Type(name.Text)
		return uint32(relType), found
	default:
		key, found := tx.Key(name.Text)
		return uint32(key), found
	}
}

// findName returns the number of a name. It first tries the number that it had last, which is quicker than a look-up.
func findName(tx *storage.Tx, name sema.Name, last *atomic.Uint32) (number uint32, found bool) {
	number = last.Load()
	if known := namesOf(tx, name.Kind); int(number) < len(known) && known[number] == name.Text {
		return number, true
	}
	number, found = numberOf(tx, name)
	if found {
		last.Store(number)
	}
	return number, found
}

// noteUnknownNames raises a notice for each label, type and property that the statement reads but the graph has never had,
// and reports whether there were any.
func (p *Program) noteUnknownNames(tx *storage.Tx, notices *proc.Notices) bool {
	unknown := 0
	for i := 0; i < len(p.expected) && unknown < mostUnknownNames; i++ {
		name := &p.expected[i]
		if _, found := findName(tx, name.Name, &name.number); found {
			continue
		}
		unknown++
		known := namesOf(tx, name.Kind)
		absent := name.absent.Load()
		if absent == nil || !isSameList(absent.among, known) {
			absent = &absence{known, p.unknownName(name.Mention, known)}
			name.absent.Store(absent)
		}
		notices.Add(absent.notice)
	}
	return unknown > 0
}

// isSameList reports whether two lists of names are one, without reading them. The store never changes a name in place.
func isSameList(a, b []string) bool { return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0]) }

func (p *Program) unknownName(name sema.Mention, known []string) string {
	notice := fmt.Sprintf("there is no %s named %s", name.Kind, query.Quote(name.Text))
	if nearest, found := diag.Nearest(name.Text, known); found {
		notice += fmt.Sprintf("; did you mean %s?", query.Quote(nearest))
	}
	return diag.Locate(p.source, query.FindName(p.source, name.After, name.Text)).Prefix() + notice
}

// noteMisspeltIndex raises a notice if a new index's label or type is unknown but like another. An index is often made
// before its data, so being unknown is not enough.
func (p *Program) noteMisspeltIndex(tx *storage.Tx, notices *proc.Notices) {
	name := *p.statement.Indexed
	known := namesOf(tx, name.Kind)
	_, exists := numberOf(tx, name.Name)
	_, similar := diag.Nearest(name.Text, known)
	if similar && !exists {
		notices.Add(p.unknownName(name, known))
	}
}
