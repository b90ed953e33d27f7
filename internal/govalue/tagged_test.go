package govalue

import (
	"reflect"
	"testing"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/internal/value/valuetest"
)

func TestEveryKindOutsideTheGraphPassesThroughTaggedJSON(t *testing.T) {
	const inGraph = value.TypeEntity | value.TypePath
	for _, v := range valuetest.All(func(kind value.Kind) bool { return !inGraph.Accepts(kind) }) {
		text := AppendTagged(nil, Out(nil, v))
		parsed, err := ParseTagged(text)
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got, err := In(nil, parsed); err != nil || !value.Identical(got, v) {
			t.Errorf("%v comes back from %s as %v: %v", v, text, got, err)
		}
	}
}

func TestTaggedJSONKeepsGraphValuesAndMapsThatLookLikeTags(t *testing.T) {
	node := Node{ID: 1, Labels: []string{"A"}, Properties: map[string]any{"$date": "soon"}}
	loop := Relationship{ID: 2, Source: 1, Target: 1, Type: "T", Properties: map[string]any{"w": 1.0, "$n": int64(1)}}
	want := []any{node, loop, Path{Nodes: []Node{node, node}, Relationships: []Relationship{loop}}}
	if got, err := ParseTagged(AppendTagged(nil, want)); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestBadTaggedJSONIsAnError(t *testing.T) {
	for _, text := range []string{`{"$what":1}`, `{"$date":"soon"}`, `{"$node":[1]}`, `{"$map":[1,2]}`, `[9223372036854775808]`, `{"$float":1}`, `[`} {
		if got, err := ParseTagged([]byte(text)); err == nil {
			t.Errorf("%s gives %v", text, got)
		}
	}
}
