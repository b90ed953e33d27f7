package graphio

import (
	"slices"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/literal"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/graphio/table"
	"github.com/cgdb/cgdb/internal/graphio/timetext"
	"github.com/cgdb/cgdb/internal/value"
)

// timesMark is the name under which an exported JSON or XML file tells which of its text is times.
const timesMark = "cgdb.times"

// mayHoldTimes is for the properties of a format that can hold a time only as text, and does not declare its types.
func mayHoldTimes(sets ...*records.Properties) {
	for _, set := range sets {
		for _, column := range set.Columns {
			column.Times = records.MaybeTimes
		}
	}
}

// markTimes says what the text of a property is, if any row has it.
func markTimes(set *records.Properties, name string, times records.Times) {
	if column := set.Find(name); column != nil {
		column.Times = times
	}
}

// settleTimes turns a column's text into times, if the file or the user says so, and applies the option Zone.
func settleTimes(in *input.File, column *records.Column) error {
	if slices.Contains(in.Times, column.Name) {
		in.FoundColumn("--times", column.Name)
		column.KeptAsTimes = true
	}
	switch {
	case slices.Contains(in.Text, column.Name) && column.Kinds&^(value.TypeString|value.TypeTemporal) == 0:
		column.KeptAsText = true
		if column.Kinds != value.TypeString {
			column.Replace(func(_ int, v value.Value) value.Value { return value.String(v.Plain()) })
		}
	case column.Times == records.ExportedTimes:
		column.Replace(func(_ int, v value.Value) value.Value { return timetext.Restore(v) })
	case column.Kinds&^value.TypeTemporal == 0:
	case column.KeptAsTimes && column.Kinds&^value.TypeNumber == 0:
		return table.ReadNumbersAsTimes(in, column, value.Null)
	case column.KeptAsTimes || column.Times == records.DeclaredTimes:
		return readTimes(in, column, true)
	case column.Times == records.MaybeTimes && column.Kinds == value.TypeString:
		return readTimes(in, column, false)
	}
	calendar := in.Graph.Calendar
	if column.Kinds != value.TypeLocalDateTime || calendar.Zone == nil {
		return nil
	}
	misfit := column.Convert(func(v value.Value) value.Value { return calendar.Widen(v, value.KindDateTime) })
	if !misfit.IsNull() {
		return in.Errorf(0, "%s has %s, which is no time in the zone %s", input.Excerpt(column.Name), misfit.Plain(), calendar.Zone).
			WithHint(timetext.SkippedHint)
	}
	return nil
}

// readTimes types a column as that of a table would be. Unless it must be times, a misfit leaves it as it is.
func readTimes(in *input.File, column *records.Column, must bool) error {
	calendar := in.Graph.Calendar
	survey, misfit := calendar.SurveyText(func(yield func(string) bool) {
		for _, v := range column.All() {
			if !yield(literal.PlainText(v)) {
				return
			}
		}
	})
	switch {
	case misfit != "" && must:
		return in.Errorf(0, "%s is to hold dates, times or durations, but has %s", input.Excerpt(column.Name), misfit).
			WithHint("correct the value, or keep the column as text with --text %s", diag.ShellWord(column.Name))
	case misfit != "" && survey.Times > 0:
		in.Notef("%s is text, because it has %s", input.Excerpt(column.Name), misfit)
	}
	if misfit != "" || survey.Times == 0 {
		return nil
	}
	reading, doubt := calendar.Settle(survey, column.Name, "")
	if doubt != nil {
		return in.Locate(doubt)
	}
	in.Notes = append(in.Notes, survey.Notes(reading, column.Name)...)
	column.Replace(func(_ int, v value.Value) value.Value { return reading.Parse(literal.PlainText(v)) })
	return nil
}
