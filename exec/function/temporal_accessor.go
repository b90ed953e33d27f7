package function

import (
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/temporal"
	"github.com/cgdb/cgdb/internal/value"
)

// Accessor reads a component of moments and durations, as in d.month.
type Accessor struct {
	name, lowerName string
	ofMoment        *temporal.Component         // or nil
	ofDuration      *temporal.DurationComponent // or nil
}

// NewAccessor takes any name, in any letter case.
func NewAccessor(name string) *Accessor {
	return &Accessor{name, strings.ToLower(name), temporal.FindComponent(name), temporal.FindDurationComponent(name)}
}

// GivesIntegers reports whether the name is that of a number in some moments or durations.
func (a *Accessor) GivesIntegers() bool {
	return a.ofMoment != nil || a.ofDuration != nil || a.lowerName == "epochmillis"
}

// Of returns the component of a moment or a duration, or an error if it has none of that name.
func (a *Accessor) Of(v value.Value) (value.Value, error) {
	if v.Kind() == value.KindDuration {
		if a.ofDuration == nil {
			return value.Null, a.missing(v.Kind(), temporal.DurationComponentNames())
		}
		n, err := a.ofDuration.Of(v.Duration())
		return value.Int(n), err
	}
	m := v.Moment()
	switch {
	case a.ofMoment != nil && m.Kind.Has(a.ofMoment):
		return value.Int(a.ofMoment.Of(m)), nil
	case a.lowerName == "epochmillis" && m.Kind == temporal.DateTime:
		n, err := m.EpochMillis()
		return value.Int(n), err
	case a.lowerName == "timezone" && m.Kind.HasZone():
		return value.String(m.Zone.String()), nil
	case a.lowerName == "offset" && m.Kind.HasZone():
		return value.String(temporal.Zone{Offset: m.Zone.Offset}.String()), nil
	}
	names := m.Kind.ComponentNames()
	if m.Kind == temporal.DateTime {
		names = append(names, "epochMillis")
	}
	if m.Kind.HasZone() {
		names = append(names, "timezone", "offset")
	}
	return value.Null, a.missing(v.Kind(), names)
}

func (a *Accessor) missing(kind value.Kind, names []string) error {
	err := diag.New(diag.Type, "InvalidArgumentType", "a %s has no component named %.60s", kind, a.name)
	if a.ofMoment != nil && kind == value.KindLocalDateTime || a.lowerName == "epochmillis" && kind.Moment().HasDate() {
		return err.WithHint("datetime() gives it a zone, which is UTC")
	}
	return err.WithHint("it has %s", strings.Join(names, ", ")).Suggest(a.name, names)
}
