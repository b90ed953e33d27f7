package option

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cgdb/cgdb/internal/value"
)

func defaults(t *testing.T) Config {
	t.Helper()
	config, err := Parse("test", []Option{
		Count("steps", 4, 1, ""), Count("limit", 0, 1, ""), Positive("resolution", 2, ""), Property("size", NodeWeights, ""),
	}, value.Null, value.Null)
	if err != nil {
		t.Fatal(err)
	}
	return config
}

func TestADeclaredOptionReadsAsItsDefaultOrZero(t *testing.T) {
	c := defaults(t)
	if c.Int("steps") != 4 || c.Float("resolution") != 2 || c.Has("limit") || c.Int("limit") != 0 {
		t.Errorf("got %s", c.Settings())
	}
}

func TestAMisreadOptionPanics(t *testing.T) {
	parsed := defaults(t)
	configs := []Config{parsed, parsed.With("limit", value.Int(1)), parsed.Without(Force), Restore(parsed.declared, value.Null)}
	for i, misuse := range []struct {
		want string
		do   func(c Config)
	}{
		{"stpes is used but not declared", func(c Config) { c.Int("stpes") }},
		{"Steps is used but not declared", func(c Config) { c.Has("Steps") }},
		{"force is used but not declared", func(c Config) { c.Bool("force") }},
		{"x is used but not declared", func(c Config) { c.Value("x") }},
		{"x is used but not declared", func(c Config) { c.Float("x") }},
		{"x is used but not declared", func(c Config) { c.Text("x") }},
		{"x is used but not declared", func(c Config) { c.Texts("x") }},
		{"x is used but not declared", func(c Config) { c.With("x", value.Int(1)) }},
		{"x is used but not declared", func(c Config) { c.NodeProperty("x", NodeLabels) }},
		{"resolution is declared as", func(c Config) { c.Int("resolution") }},
		{"steps is declared as", func(c Config) { c.Bool("steps") }},
		{"size is not declared to read", func(c Config) { c.NodeProperty("size", NodeLabels) }},
	} {
		for _, c := range configs {
			if got := panicOf(func() { misuse.do(c) }); !strings.Contains(got, misuse.want) {
				t.Errorf("case %d gave the panic %s, want %q", i, got, misuse.want)
			}
		}
	}
}

func panicOf(do func()) (cause string) {
	defer func() { cause = fmt.Sprint(recover()) }()
	do()
	return ""
}
