package literal

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/internal/value/valuetest"
)

func TestEveryStorableKindIsSpeltAsJSON(t *testing.T) {
	for _, v := range valuetest.All(value.Kind.IsStorable) {
		spelt := AppendJSON(nil, v)
		if !json.Valid(spelt) || strings.ContainsAny(string(spelt), `"[`) == v.Kind().IsUnquoted() {
			t.Errorf("%v is spelt %s", v, spelt)
		}
	}
}

func TestEveryStorableKindFitsAColumn(t *testing.T) {
	for _, v := range valuetest.All(value.Kind.IsStorable) {
		var column records.Column
		column.Set(0, v)
		column.Settle()
		if got := column.At(0); !value.Identical(got, v) || !v.IsNull() && records.SoleKind(column.Kinds) != v.Kind() {
			t.Errorf("%v comes back as %v, from a column of %s", v, got, records.SoleKind(column.Kinds))
		}
	}
}
