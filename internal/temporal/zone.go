package temporal

import (
	_ "embed" // for zones.txt
	"slices"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // so that the host needs no zone files

	"github.com/cgdb/cgdb/internal/diag"
)

// MaxOffset is the most seconds by which a zone may be ahead of UTC or behind it.
const MaxOffset = 18 * 60 * 60

// Zone is an offset from UTC, and perhaps the name of the place that has it. The zero Zone is UTC.
// A moment keeps the offset that it was made with, so it reads the same if the place's rules change later.
type Zone struct {
	Offset int32 // seconds east of UTC
	Name   ZoneName
}

// ZoneName numbers the names of zones from 1, in alphabetical order; 0 is no name. The numbers change when a name is
// added, so they must not be stored.
type ZoneName uint16

// zoneList has the names of the IANA time zone database, a line for each set of rules: first the zone, and then the
// names that link to it. Go cannot list the names. Its data also gives some linked names a history of their own before
// 1970, which the database's standard form, Java and openCypher do not. Stored values hold these names: never remove one.
//
//go:embed zones.txt
var zoneList string

type place struct {
	name  string
	rules func() *time.Location
	own   func() *time.Location // the location with this very name, to give to Go programs
}

type zoneTable struct {
	places []place // by ZoneName
	names  []string
	byName map[string]ZoneName // both as spelt and in lower case
}

var zones = sync.OnceValue(func() *zoneTable {
	g := &zoneTable{places: []place{{}}, byName: map[string]ZoneName{}}
	for line := range strings.Lines(zoneList) {
		names := strings.Fields(line)
		rules := loader(names[0])
		for _, name := range names {
			g.places = append(g.places, place{name, rules, loader(name)})
		}
	}
	slices.SortFunc(g.places, func(a, b place) int { return strings.Compare(a.name, b.name) })
	for number, p := range g.places {
		g.names = append(g.names, p.name)
		if p.name != "UTC" { // which is the same as Z, so that the two spellings give equal values
			g.byName[p.name] = ZoneName(number)
			g.byName[strings.ToLower(p.name)] = ZoneName(number)
		}
	}
	return g
})

func loader(name string) func() *time.Location {
	return sync.OnceValue(func() *time.Location {
		location, err := time.LoadLocation(name)
		if err != nil {
			panic("temporal: zones.txt has a name that time/tzdata lacks: " + name)
		}
		return location
	})
}

// FindZoneName returns the number of a name such as Europe/Paris, or 0.
func FindZoneName(name string) ZoneName {
	if name == "" || name == "UTC" { // spares most programs the list
		return 0
	}
	return zones().byName[name]
}

func (n ZoneName) String() string {
	if n == 0 {
		return ""
	}
	return zones().places[n].name
}

// FixedZone returns the zone that is always some seconds east of UTC.
func FixedZone(offset int64) (Zone, error) {
	if offset < -MaxOffset || offset > MaxOffset {
		return Zone{}, diag.BadOption("an offset from UTC can be at most 18 hours")
	}
	return Zone{Offset: int32(offset)}, nil
}

// ParseZone reads an offset such as Z or +01:00, or a name such as Europe/Paris in any letter case.
// A named zone has no offset yet: [Moment.At], [Moment.In] and [FromEpoch] find it.
func ParseZone(text string) (Zone, error) {
	s := scanner{rest: text}
	if zone, found := s.offset(); found && s.finished() {
		return zone, s.err
	}
	name := FindZoneName(text)
	if name == 0 {
		name = FindZoneName(strings.ToLower(text))
	}
	if name == 0 {
		return Zone{}, unknownZone(text)
	}
	return Zone{Name: name}.unplaced(), nil
}

// noOffset is one that no zone has.
const noOffset = MaxOffset + 1

// unplaced returns the zone without the offset that a named one has at some particular time.
func (z Zone) unplaced() Zone {
	if z.Name != 0 {
		z.Offset = noOffset
	}
	return z
}

func unknownZone(text string) error {
	err := diag.BadOption("there is no time zone named %.60q", text).WithHint("write a name such as Europe/Paris, or an offset such as +01:00")
	city := "/" + strings.ReplaceAll(strings.ToLower(text), " ", "_")
	for _, name := range zones().names {
		if strings.HasSuffix(strings.ToLower(name), city) {
			return err.WithHint("did you mean %s?", name)
		}
	}
	const longestAbbreviation = 4 // PST is spelt much like EST, which is no reason to suggest it
	if len(text) <= longestAbbreviation {
		return err
	}
	return err.Suggest(text, zones().names[1:])
}

// at returns the zone with the offset that it has at an instant, in seconds since 1970.
func (z Zone) at(instant int64) Zone {
	if z.Name != 0 {
		z.Offset = offsetIn(zones().places[z.Name].rules(), instant)
	}
	return z
}

func offsetIn(location *time.Location, instant int64) int32 {
	_, offset := time.Unix(instant, 0).In(location).Zone()
	return int32(offset)
}

// instantOf returns when the zone's clocks show a time, by the rule of [Moment.At]. Both are in seconds since 1970.
func (z Zone) instantOf(wall int64) int64 {
	fits := func(guess Zone) bool { return guess.at(wall-int64(guess.Offset)) == guess }
	if z.Offset != noOffset && fits(z) {
		return wall - int64(z.Offset)
	}
	before := z.at(wall - MaxOffset)
	if !fits(before) {
		after := z.at(wall + MaxOffset)
		if fits(after) {
			return wall - int64(after.Offset)
		}
	}
	return wall - int64(before.Offset)
}

// location returns a location with the zone's name, and with its offset at an instant.
func (z Zone) location(instant int64) *time.Location {
	if z == (Zone{}) {
		return time.UTC
	}
	if z.Name != 0 {
		own := zones().places[z.Name].own()
		if offsetIn(own, instant) == z.Offset {
			return own
		}
	}
	return time.FixedZone(z.Name.String(), int(z.Offset))
}
