package transfer

import (
	"iter"
	"slices"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/graphio/timetext"
	"github.com/cgdb/cgdb/internal/value"
)

// widenTimes gives a column the kind of time that is stored, if that loses nothing. pandas and R, for one, write
// only the dates on a day when all the times are midnight.
func (l *loader) widenTimes(path string, column *records.Column, stored value.Kind) bool {
	calendar := l.graph.Calendar
	if !calendar.Widens(records.SoleKind(column.Kinds), stored) {
		return false
	}
	column.Replace(func(_ int, v value.Value) value.Value { return calendar.Widen(v, stored) })
	l.notef("%s: %s is stored as %s, as it already is elsewhere", path, column.Name, stored)
	return true
}

// retypeStored makes a property's stored values the kind of time that a column has, or both a wider kind.
func (l *loader) retypeStored(path string, column *records.Column, values iter.Seq[storedValue]) error {
	stored, calendar := slices.Collect(values), l.graph.Calendar
	stop := func(format string, args ...any) *diag.Error {
		return diag.New(diag.Input, "", format, args...).At(diag.Position{File: path})
	}
	survey, misfit := calendar.SurveyText(func(yield func(string) bool) {
		for _, s := range stored {
			if !yield(s.Plain()) {
				return
			}
		}
	})
	if misfit != "" {
		return stop("the stored values of %s cannot be made times, because they include %s", column.Name, misfit).
			WithHint("correct or remove that value with a statement, or use --text %s", diag.ShellWord(column.Name))
	}
	reading, doubt := calendar.Settle(survey, column.Name, "")
	if doubt != nil {
		return stop("among the stored values, %s", doubt.Message).WithHint("%s", doubt.Hint)
	}
	kind := records.SoleKind(column.Kinds)
	switch {
	case survey.Times == 0 || calendar.Widens(reading.Kind, kind):
		reading.Kind = kind
	case reading.Kind != kind && !l.widenTimes(path, column, reading.Kind):
		err := stop("%s is %s here, but its stored values read as %s", column.Name, kind, reading.Kind)
		if flag := zoneFlag(column.Kinds | reading.Kind.Type()); flag != "" {
			return err.WithHint("add%s", flag)
		}
		return err.WithHint("rename or correct the column")
	}
	return l.rewriteStored(path, column, stored, reading)
}

func (l *loader) rewriteStored(path string, column *records.Column, stored []storedValue, reading timetext.Reading) error {
	for _, s := range stored {
		if err := s.set(reading.Parse(s.Plain())); err != nil {
			return err
		}
	}
	l.notef("%s: the stored values of %s are now %s too", path, column.Name, reading.Kind)
	return l.ctx.Err()
}

// zoneFlag is for a hint, if some of the kinds have a zone and others lack one.
func zoneFlag(kinds value.Type) string {
	if kinds&value.TypeDateTime != 0 && kinds&(value.TypeDate|value.TypeLocalDateTime) != 0 {
		return " --zone UTC (or the zone of those that have none)"
	}
	return ""
}
