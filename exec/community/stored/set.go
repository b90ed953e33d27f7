package stored

import (
	"context"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/memory"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// Set is all the clusterings, in name order.
type Set struct {
	All []*Clustering
	tx  *storage.Tx
}

// slots yields the slot and property of each clustering.
func slots(tx *storage.Tx) func(yield func(uint32, string) bool) {
	return func(yield func(uint32, string) bool) {
		entries := tx.Array(register)
		for slot, left := uint32(0), entries.Len(); left > 0 && tx.Err() == nil; slot++ {
			if property := entries.Get(slot*slotEntries + propertyEntry); !property.IsNull() {
				left -= slotEntries
				if !yield(slot, property.Text()) {
					return
				}
			}
		}
	}
}

// Properties returns the names of the clusterings, in order.
func Properties(tx *storage.Tx) (properties []string) {
	for _, property := range slots(tx) {
		properties = append(properties, strings.Clone(property))
	}
	slices.Sort(properties)
	return properties
}

// Reading returns a clustering whose weights, filters, window or other options read a property, or "".
func Reading(tx *storage.Tx, property string) string {
	for slot, name := range slots(tx) {
		d := decodeDefinition(tx.Array(register).Get(slot*slotEntries + definitionEntry))
		if slices.Contains(d.Inputs, property) || d.Selection.Reads(property) {
			return strings.Clone(name)
		}
	}
	return ""
}

// Pending returns the number of changes that earlier transactions have left pending for a property.
func Pending(tx *storage.Tx, property string) int64 {
	for slot, name := range slots(tx) {
		if name == property {
			return readPending(tx, slot)
		}
	}
	return 0
}

// pendingOffset is where a stored [Status] has Pending.
var pendingOffset = binary.Size(Status{}.Totals) + binary.Size(Status{}.Version)

// readPending is far quicker than readStatus, and runs before every statement.
func readPending(tx *storage.Tx, slot uint32) int64 {
	status := tx.Array(register).Get(slot*slotEntries + statusEntry).Text()
	if len(status) < pendingOffset+8 {
		return 0
	}
	return int64(binary.LittleEndian.Uint64([]byte(status[pendingOffset : pendingOffset+8])))
}

// readStatus reads the status, and the state of the history that follows it.
func (c *Clustering) readStatus() {
	entry := []byte(c.tx.Array(register).Get(c.slot*slotEntries + statusEntry).Text())
	// The entry is short only if the read failed, which the transaction reports.
	size, _ := binary.Decode(entry, binary.LittleEndian, &c.Status)
	if size == len(entry) {
		c.history = historyOfFormat1(c.Status)
	} else {
		c.history = decodeHistory(entry[size:])
	}
}

func (c *Clustering) saveStatus() {
	const usualBytes = 256
	entry, _ := binary.Append(alloc.Make[byte](usualBytes)[:0], binary.LittleEndian, &c.Status) // fails only on a type of no fixed size
	c.setEntry(statusEntry, value.String(string(c.history.appendTo(entry))))
}

func readSlot(tx *storage.Tx, slot uint32, property string) *Clustering {
	definition := decodeDefinition(tx.Array(register).Get(slot*slotEntries + definitionEntry))
	c := &Clustering{Property: property, Definition: definition, tx: tx, slot: slot, labelled: definition.Selection, labelledBy: definition.Algorithm}
	c.readStatus()
	return c
}

// lookUp returns a property's clustering, or nil. Unlike [Read] it does not count the transaction's own changes.
func lookUp(tx *storage.Tx, property string) *Clustering {
	for slot, name := range slots(tx) {
		if name == property {
			return readSlot(tx, slot, property)
		}
	}
	return nil
}

// IsLive reports whether a property is a live clustering.
func IsLive(tx *storage.Tx, property string) bool {
	c := lookUp(tx, property)
	return c != nil && c.Live
}

// Read returns the clusterings, with the transaction's own changes counted as pending. It writes nothing.
// It fails if those changes are ones that a clustering cannot allow.
func Read(ctx context.Context, tx *storage.Tx) (*Set, error) {
	set := &Set{tx: tx}
	for slot, property := range slots(tx) {
		c := readSlot(tx, slot, property)
		if err := c.noteChanges(ctx); err != nil {
			return nil, err
		}
		set.All = append(set.All, c)
	}
	slices.SortFunc(set.All, func(a, b *Clustering) int { return strings.Compare(a.Property, b.Property) })
	return set, tx.Err()
}

// TrackChanges starts noting the transaction's changes, if there is a clustering that needs them.
func TrackChanges(tx *storage.Tx) {
	// Past this many, comparing the whole graph before and after costs little beside the changes themselves.
	const least, share = 4096, 32
	if tx.Array(register).Len() > 0 {
		tx.Track(least + (tx.RelCount()+tx.NodeCount())/share)
	}
}

// Edit lets a statement change the clusterings. The labels that it writes do not count as pending changes.
func Edit(ctx context.Context, tx *storage.Tx, edit func(*Set) error) error {
	set, err := Read(ctx, tx)
	if err != nil {
		return err
	}
	set.rememberDeleted()
	tx.Track(0)
	for _, c := range set.All {
		c.saveStatus() // so that the edit's own reads of labels know what is pending
	}
	if err := set.forgetEditsOfDeparted(); err != nil {
		return err
	}
	if err := edit(set); err != nil {
		return err
	}
	if err := set.checkLiveFilters(); err != nil {
		return err
	}
	set.save()
	TrackChanges(tx)
	return tx.Err()
}

// BeforeCommit ends a transaction's work: it updates each live clustering, and logs the changes for the others.
func BeforeCommit(ctx context.Context, tx *storage.Tx, update func(*Clustering) error) error {
	if tx.Array(register).Len() == 0 {
		return nil
	}
	set, err := Read(ctx, tx)
	if err != nil {
		return err
	}
	set.rememberDeleted()
	if err := set.forgetEditsOfDeparted(); err != nil {
		return err
	}
	for _, c := range set.All {
		if c.Live && c.Pending > 0 {
			done := memory.From(ctx).Doing("the update of the live clustering " + c.Property)
			err := update(c)
			done()
			if err != nil {
				return err
			}
		}
	}
	set.save()
	return tx.Err()
}

// checkLiveFilters refuses a live clustering that filters by another's labels, whose changes call for a full run.
func (s *Set) checkLiveFilters() error {
	for _, reader := range s.All {
		for _, c := range s.All {
			if reader.Live && slices.Contains(reader.Selection.NodeFilterProperties(), c.Property) {
				return diag.New(diag.Argument, "", "the clustering %s cannot be live while its nodeFilter reads the clustering %s", reader.Property, c.Property).
					WithHint("call recluster when you want fresh labels, or filter by a copy of that property")
			}
		}
	}
	return nil
}

// markDependentsStale counts the labels that c has written as pending changes of the clusterings that take them as input.
func (s *Set) markDependentsStale(c *Clustering) {
	for _, reader := range s.All {
		if c.written > 0 && slices.Contains(slices.Concat(reader.Inputs, reader.Selection.NodeFilterProperties()), c.Property) {
			reader.Pending += int64(c.written)
			reader.loseLog()
		}
	}
}

func (s *Set) save() {
	for _, c := range s.All {
		s.markDependentsStale(c)
	}
	for _, c := range s.All {
		c.saveLog()
		c.saveStatus()
	}
}

// Find returns the clustering of a property, or an error that suggests the nearest.
func (s *Set) Find(property string) (*Clustering, error) {
	var known []string
	for _, c := range s.All {
		if c.Property == property {
			return c, nil
		}
		known = append(known, c.Property)
	}
	return nil, unknownClustering(property, known)
}

func unknownClustering(property string, known []string) error {
	return diag.New(diag.Argument, "", "there is no clustering named %s", property).
		WithHint("make one with, for example, CALL louvain.write(%s)", value.String(property)).Suggest(property, known)
}

// add gives a new clustering a free slot.
func (s *Set) add(property string) *Clustering {
	c := &Clustering{Property: property, tx: s.tx, history: newHistory(s.lastDropped(property).version + 1)}
	for slices.ContainsFunc(s.All, func(other *Clustering) bool { return other.slot == c.slot }) {
		c.slot++
	}
	s.All = append(s.All, c)
	c.setEntry(propertyEntry, value.String(strings.Clone(property)))
	return c
}

// Drop forgets a clustering and its indexes and, unless keepLabels is set, removes its labels.
func (s *Set) Drop(ctx context.Context, c *Clustering, keepLabels bool) error {
	s.All = slices.DeleteFunc(s.All, func(other *Clustering) bool { return other == c })
	if err := s.tx.DropIndex(c.indexName()); err != nil {
		return err
	}
	if err := c.dropWindowIndexes(func(storage.Index) bool { return false }); err != nil {
		return err
	}
	if !keepLabels {
		if err := c.unlabelAllBut(ctx, nil); err != nil {
			return err
		}
		s.markDependentsStale(c)
	}
	for entry := range uint32(slotEntries) {
		c.setEntry(entry, value.Null)
	}
	s.tx.DropTables(c.prefix())
	s.rememberDropped(c)
	return nil
}
