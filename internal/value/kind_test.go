package value_test

import (
	"cmp"
	"slices"
	"testing"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/internal/value/valuetest"
)

func TestEveryKindIsNamed(t *testing.T) {
	seen := map[string]bool{"": true}
	for kind := range value.Kinds() {
		if seen[kind.String()] {
			t.Errorf("kind %d has no name of its own", kind)
		}
		seen[kind.String()] = true
		if kind != value.KindNull && (kind.Type().String() != kind.String() || !value.TypeAny.Accepts(kind)) {
			t.Errorf("the type of %s is named %q", kind, kind.Type())
		}
	}
}

func TestEveryKindHasTheAbilitiesThatItClaims(t *testing.T) {
	for kind := range value.Kinds() {
		samples, copies := valuetest.Samples(kind), valuetest.Samples(kind)
		last := len(samples) - 1
		v := samples[last]
		if v.Kind() != kind {
			t.Fatalf("%v is given as a sample of %s", v, kind)
		}
		if packs := !v.IsNull() && value.Aliased(v, value.FromBits(kind, v.Bits())); packs != kind.Packs() {
			t.Errorf("%s: packs is %v", kind, packs)
		}
		if hasContents := !value.Aliased(v, copies[last]); hasContents != kind.HasContents() {
			t.Errorf("%s: has contents is %v", kind, hasContents)
		}
		if ordered := value.Less(samples[0], v, false).Bool(); ordered != kind.IsOrdered() {
			t.Errorf("%s: ordered is %v", kind, ordered)
		}
		least := value.LeastLike(v)
		if found := value.Less(least, samples[0], true).Bool(); found != kind.IsOrdered() {
			t.Errorf("%s: the least value is %v", kind, least)
		}
	}
}

func TestEveryKindIsSortedHashedAndSpelt(t *testing.T) {
	for kind := range value.Kinds() {
		for i, a := range valuetest.Samples(kind) {
			for j, b := range valuetest.Samples(kind) {
				if got := value.Order(a, b); got != cmp.Compare(i, j) {
					t.Errorf("Order(%v, %v) = %d", a, b, got)
				}
				for relation, holds := range map[string]bool{
					"identical": value.Identical(a, b), "hashed alike": value.Hash(a) == value.Hash(b), "spelt alike": a.String() == b.String(),
				} {
					if holds != (i == j) {
						t.Errorf("%s samples %d and %d: %s is %v", kind, i, j, relation, holds)
					}
				}
			}
		}
	}
}

func TestOrderPrefixNeverContradictsOrder(t *testing.T) {
	all := valuetest.All(func(value.Kind) bool { return true })
	slices.SortFunc(all, value.Order)
	for i := 1; i < len(all); i++ {
		if value.Equivalent(all[i-1], all[i]) || value.OrderPrefix(all[i-1]) > value.OrderPrefix(all[i]) {
			t.Errorf("%v should come before %v", all[i-1], all[i])
		}
	}
}
