package graphio

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/value"
)

// loadOptions reads the map after OPTIONS, whose keys are import's flags for reading a table.
func loadOptions(given value.Value) (o input.Options, err error) {
	targets := map[string]any{
		"dateOrder": &o.DateOrder, "zone": &o.Zone, "decimal": &o.Decimal, "delimiter": &o.Delimiter, "encoding": &o.Encoding,
		"text": &o.Text, "times": &o.Times, "timeUnit": &o.TimeUnit,
	}
	isOther := func(v value.Value) bool { return v.Kind() != value.KindString }
	for _, field := range given.Fields() {
		switch target := targets[field.Key].(type) {
		case *string:
			if isOther(field.Value) {
				return o, input.BadOption("the option %s must be a string", field.Key)
			}
			*target = field.Value.Text()
		case *[]string:
			columns := []value.Value{field.Value}
			if field.Value.Kind() == value.KindList {
				columns = field.Value.List()
			}
			if slices.ContainsFunc(columns, isOther) {
				return o, input.BadOption("the option %s must be a column's name, or a list of them", field.Key)
			}
			for _, column := range columns {
				*target = append(*target, column.Text())
			}
		default:
			names := slices.Sorted(maps.Keys(targets))
			return o, input.BadOption("LOAD FROM has no option named %s", field.Key).
				WithHint("its options are %s", strings.Join(names, ", ")).Suggest(field.Key, names)
		}
	}
	return o, CheckOptions(o)
}

// readingFlag finds a flag that LOAD FROM has as an option, and the value, if any, that a hint gives it.
var readingFlag = regexp.MustCompile(`--(date-order|zone|decimal|delimiter|encoding|text|times|time-unit)\b(?: (dmy|mdy|ymd|UTC|s\b|[.,]|'[^']*'|[^\s;,)]+$))?`)

// asOptions respells the flags in a message.
func asOptions(message string) string {
	return readingFlag.ReplaceAllStringFunc(message, func(flag string) string {
		parts := readingFlag.FindStringSubmatch(flag)
		name := strings.NewReplacer("-order", "Order", "-unit", "Unit").Replace(parts[1])
		if parts[2] == "" {
			return "OPTIONS {" + name + ": ...}"
		}
		return "OPTIONS {" + name + ": '" + strings.Trim(parts[2], "'") + "'}"
	})
}
