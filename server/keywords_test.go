package server

import (
	"testing"

	"github.com/cgdb/cgdb/server/internal/wire"
)

func TestFlagsBecomeKeywords(t *testing.T) {
	for _, c := range []struct{ op, message, want string }{
		{"import", "as in --source from --target to", "as in source='from' target='to'"},
		{"import", `use --id 'Ann'\''s name' to join them`, `use id='Ann\'s name' to join them`},
		{"import", "use --keep-ids=NA, or --columns a,b; --skip-lines 2 if so", "use keep_ids=['NA'], or columns=['a', 'b']; skip_lines=2 if so"},
		{"import", "--merge or --merge-on would update it", "merge=True or merge_on= would update it"},
		{"import", "--source and --target name the same column", "source= and target= name the same column"},
		{"import", "with --decimal . or --decimal , (or with --text)", "with decimal='.' or decimal=',' (or with text=)"},
		{"import", `the cell "a --text b" of x--id.csv, and --memory`, `the cell "a --text b" of x--id.csv, and --memory`},
		{"draw", "--versions chooses others; --community follows any other", "versions= chooses others; community= follows any other"},
		{"export", "--min-weight must be positive", "min_weight= must be positive"},
	} {
		x := exchange{request: wire.Request{Op: c.op, Keywords: true}}
		if got := x.reword(c.message); got != c.want {
			t.Errorf("%s became %s, want %s", c.message, got, c.want)
		}
	}
}
