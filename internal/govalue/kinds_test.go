package govalue

import (
	"testing"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/internal/value/valuetest"
)

func TestEveryKindOutsideTheGraphPassesThroughGo(t *testing.T) {
	const inGraph = value.TypeEntity | value.TypePath
	for _, v := range valuetest.All(func(kind value.Kind) bool { return !inGraph.Accepts(kind) }) {
		if got, err := In(nil, Out(nil, v)); err != nil || !value.Identical(got, v) {
			t.Errorf("%v comes back as %v: %v", v, got, err)
		}
	}
}
