package transfer

import (
	"fmt"
	"iter"
	"slices"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/graphio/timetext"
	"github.com/cgdb/cgdb/internal/value"
)

// widenTimes gives a column the kind of time that is stored, if that loses nothing. pandas and R, for one, write
// only the dates on a day when all the times are midnight.
func (l *loader) widenTimes(path string, column *records.Column, stored value.Kind) error {
	misfit := column.Convert(func(v value.Value) value.Value { return l.graph.Calendar.Widen(v, stored) })
	if !misfit.IsNull() {
		return inputError(path, "%s has %s, which is no time in the zone %s", column.Name, misfit.Plain(), l.graph.Calendar.Zone).
			WithHint(timetext.SkippedHint)
	}
	l.notef("%s: %s is stored as %s, as it already is elsewhere", path, column.Name, stored)
	return nil
}

// retypeStored makes a property's stored values the kind of time that a column has, or both a wider kind.
// If any of them has no such value, the load stops.
func (l *loader) retypeStored(path string, column *records.Column, values iter.Seq[storedValue]) error {
	stored, calendar := l.collect(values), l.graph.Calendar
	kind := records.SoleKind(column.Kinds)
	held, convert, err := l.readStored(path, column.Name, stored, kind)
	switch {
	case err != nil:
		return err
	case held == kind || calendar.Widens(held, kind):
	case calendar.Widens(kind, held):
		kind = held
		if err := l.widenTimes(path, column, kind); err != nil {
			return err
		}
	default:
		err := inputError(path, "%s is %s here, but its stored values read as %s", column.Name, kind, held)
		if flag := zoneFlag(column.Kinds | held.Type()); flag != "" {
			return err.WithHint("add%s", flag)
		}
		return err.WithHint("rename or correct the column")
	}
	for _, s := range stored {
		converted := calendar.Widen(convert(s.Value), kind)
		if converted.IsNull() {
			return unconvertible(path, column.Name, fmt.Sprintf("%.60q, which is no %s", s.Plain(), kind))
		}
		if err := s.set(converted); err != nil {
			return err
		}
	}
	l.notef("%s: the stored values of %s are now %s too", path, column.Name, kind)
	return l.ctx.Err()
}

// readStored returns the kind of time that some stored values stand for, and how to read one. That may give null, or a
// value that has yet to be widened to the kind.
func (l *loader) readStored(path, name string, stored []storedValue, wanted value.Kind) (value.Kind, func(value.Value) value.Value, error) {
	calendar := l.graph.Calendar
	ask := func(doubt *diag.Error) error {
		return inputError(path, "among the stored values, %s", doubt.Message).WithHint("%s", doubt.Hint)
	}
	if !slices.ContainsFunc(stored, func(s storedValue) bool { return !value.TypeNumber.Accepts(s.Kind()) }) {
		numbers := mapped(stored, func(v value.Value) value.Value { return v })
		reading, doubt := calendar.SettleNumbers(numbers, name)
		if doubt != nil {
			return 0, nil, ask(doubt)
		}
		calendar.Unit = "" // which may be meant for the new file alone
		bySize, doubt := calendar.SettleNumbers(numbers, name)
		if doubt == nil && bySize != reading {
			return 0, nil, inputError(path, "the stored values of %s, such as %s, do not look like Unix times in the unit %s", name, stored[0].Value, reading.Unit).
				WithHint("leave out --time-unit, or first convert the stored values with SET")
		}
		l.notef("%s: among the stored values, %s", path, reading.Note(name))
		return reading.Kind, reading.Convert, nil
	}
	survey, misfit := calendar.SurveyText(mapped(stored, value.Value.Plain))
	if misfit != "" {
		return 0, nil, unconvertible(path, name, misfit)
	}
	reading, doubt := calendar.Settle(survey, name, "")
	if doubt != nil {
		return 0, nil, ask(doubt)
	}
	if survey.Times == 0 || calendar.Widens(reading.Kind, wanted) {
		reading.Kind = wanted
	}
	return reading.Kind, func(v value.Value) value.Value {
		if v.Kind().IsTemporal() {
			return v
		}
		return reading.Parse(v.Plain())
	}, nil
}

func mapped[T any](stored []storedValue, of func(value.Value) T) iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, s := range stored {
			if !yield(of(s.Value)) {
				return
			}
		}
	}
}

func unconvertible(path, name, misfit string) error {
	return inputError(path, "the stored values of %s cannot be made times, because they include %s", name, misfit).
		WithHint("correct or remove that value with a statement, or use --text %s", diag.ShellWord(name))
}

// zoneFlag is for a hint, if some of the kinds have a zone and others lack one.
func zoneFlag(kinds value.Type) string {
	if kinds&value.TypeDateTime != 0 && kinds&(value.TypeDate|value.TypeLocalDateTime) != 0 {
		return " --zone UTC (or the zone of those that have none)"
	}
	return ""
}
