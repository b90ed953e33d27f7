package graphio

import (
	"maps"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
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

// asOptions respells the flags in a message that LOAD FROM has as options.
func asOptions(message string) string {
	var options struct{ DateOrder, Zone, Decimal, Delimiter, Encoding, Text, Times, TimeUnit string }
	return diag.RespellFlags(message, options, func(flag diag.Flag) string {
		given := "..."
		if flag.Value != "" {
			given = value.String(flag.Value).String()
		}
		return "OPTIONS {" + strings.NewReplacer("-order", "Order", "-unit", "Unit").Replace(flag.Name) + ": " + given + "}"
	})
}
