package codec

import (
	"encoding/hex"
	"slices"
	"testing"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/internal/value/valuetest"
	"github.com/cgdb/cgdb/internal/varint"
)

// These bytes are in users' databases. Add to them, and never change one.
func TestStoredTagsAreFixed(t *testing.T) {
	stored := map[string]value.Value{
		"00":       value.Null,
		"0101":     value.Bool(true),
		"0205":     value.Int(-3),
		"0340":     value.Float(2),
		"040161":   value.String("a"),
		"05010202": value.List([]value.Value{value.Int(1)}),
	}
	for want, spelt := range map[string]string{
		"0601": "1969-12-31", "07003c00": "00:01", "08000105a03800": "00:00:01.000000005+01:00", "09020000": "1970-01-02T00:00",
		"0a000000a0380c4575726f70652f5061726973": "1970-01-01T00:00+01:00[Europe/Paris]", "0b02030608": "P1M-2DT3.000000004S",
	} {
		tag, _ := hex.DecodeString(want[:2])
		stored[want], _ = value.ParseTemporal(taggedKinds[tag[0]], spelt)
	}
	var fixed value.Type
	for want, v := range stored {
		fixed |= v.Kind().Type()
		if got := hex.EncodeToString(AppendValue(nil, v)); got != want {
			t.Errorf("%v is stored as %s, want %s", v, got, want)
		}
		if got := hex.EncodeToString(AppendVector(nil, []value.Value{v})[1:2]); got != want[:2] {
			t.Errorf("a vector of %s has the tag %s, want %s", v.Kind(), got, want[:2])
		}
	}
	for kind := range value.Kinds() {
		if fixed.Accepts(kind) != kind.IsStorable() {
			t.Errorf("%s should have fixed bytes if and only if it is storable", kind)
		}
	}
}

func TestEveryStorableKindReadsBack(t *testing.T) {
	all := valuetest.All(value.Kind.IsStorable)
	vectors := [][]value.Value{all}
	for _, v := range all {
		if got := ReadValue(varint.NewReader(AppendValue(nil, v))); !value.Identical(got, v) {
			t.Errorf("%v reads back as %v", v, got)
		}
		alike := valuetest.Samples(v.Kind())
		vectors = append(vectors, alike, append(slices.Clone(alike), value.Null))
	}
	for _, items := range vectors {
		vector := ReadVector(varint.NewReader(AppendVector(nil, items)), len(items))
		for i, want := range items {
			if got := vector.At(i); !value.Identical(got, want) {
				t.Errorf("item %d of %v reads back as %v", i, items, got)
			}
		}
	}
}
