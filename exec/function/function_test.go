package function

import (
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/internal/value/valuetest"
	"github.com/cgdb/cgdb/query/ast"
	"github.com/cgdb/cgdb/storage"
)

// What each function gives is tested in the language, by the scenarios in internal/tck.

func lookup(t *testing.T, name string) *Function {
	t.Helper()
	f, err := Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

var edgeIntegers = []int64{0, 1, -1, 2, -3, math.MaxInt32, math.MinInt32, 1 << 32, 3037000500, math.MaxInt64, math.MinInt64}

func TestIntegerArithmeticAgreesWithBigIntegers(t *testing.T) {
	for op, exact := range map[ast.Op]func(z, x, y *big.Int) *big.Int{
		ast.Add: (*big.Int).Add, ast.Subtract: (*big.Int).Sub, ast.Multiply: (*big.Int).Mul, ast.Divide: (*big.Int).Quo, ast.Modulo: (*big.Int).Rem,
	} {
		for _, x := range edgeIntegers {
			for _, y := range edgeIntegers {
				want := new(big.Int).Lsh(big.NewInt(1), 64)
				if y != 0 || op != ast.Divide && op != ast.Modulo {
					exact(want, big.NewInt(x), big.NewInt(y))
				}
				got, err := Binary(op).Apply(nil, value.Int(x), value.Int(y))
				if want.IsInt64() && (err != nil || got.Int() != want.Int64()) || !want.IsInt64() && !errors.Is(err, diag.Arithmetic) {
					t.Errorf("%d %s %d = %v, %v; want %v", x, op, y, got, err, want)
				}
			}
		}
	}
}

// awkwardValues returns values of every kind, and an Env in which they exist.
func awkwardValues(t *testing.T) (*Env, []value.Value) {
	t.Helper()
	tx, err := storage.OpenMemory().Write(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	node, _ := tx.CreateNode([]storage.LabelID{tx.MakeLabel("L")})
	loop, err := tx.CreateRel(node, node, tx.MakeType("T"))
	if err != nil {
		t.Fatal(err)
	}
	var times []value.Value
	for kind := range value.Kinds() {
		if samples := valuetest.Samples(kind); kind.IsTemporal() {
			times = append(times, samples[0], samples[len(samples)-1])
		}
	}
	return &Env{Tx: tx, Memory: 1 << 20}, append(times,
		value.Null, value.Bool(true), value.Int(0), value.Int(-1), value.Int(math.MaxInt64), value.Int(math.MinInt64),
		value.Float(0.5), value.Float(math.NaN()), value.Float(math.Inf(-1)), value.String(""), value.String("é("),
		value.List(nil), value.List([]value.Value{value.Null}), value.Map(nil),
		value.Node(node), value.Relationship(loop), value.Path([]value.Value{value.Node(node)}), value.String("week"),
	)
}

func checkOutcome(t *testing.T, name string, args []value.Value, declared value.Type, got value.Value, err error) {
	t.Helper()
	if _, typed := errors.AsType[*diag.Error](err); !typed && (err != nil || !declared.Accepts(got.Kind())) {
		t.Errorf("%s%v = %v, %v; declared as %s", name, args, got, err, declared)
	}
}

func TestEveryCallGivesItsDeclaredTypeOrAnError(t *testing.T) {
	env, values := awkwardValues(t)
	var try func(f *Function, args []value.Value)
	try = func(f *Function, args []value.Value) {
		if len(args) >= len(f.Params)-f.Optional {
			got, err := f.Call(env, args)
			checkOutcome(t, f.Name, args, f.Result, got, err)
		}
		if len(args) < len(f.Params) {
			for _, v := range values {
				try(f, append(args, v))
			}
		}
	}
	for _, name := range Names() {
		if f := lookup(t, name); f.Aggregate == nil {
			try(f, nil)
		}
	}
	for _, op := range []ast.Op{ast.And, ast.Xor, ast.In, ast.Matches, ast.Index, ast.Add, ast.Subtract, ast.Multiply, ast.Divide, ast.Modulo, ast.Power, ast.Less} {
		for _, a := range values {
			for _, b := range values {
				got, err := Binary(op).Apply(env, a, b)
				checkOutcome(t, string(op), []value.Value{a, b}, ResultType(op, a.Kind().Type(), b.Kind().Type()), got, err)
			}
		}
	}
}

func TestMergedAggregatesEqualWholeOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const groupCount = 4 // the last stays empty
	for _, name := range Names() {
		f := lookup(t, name)
		if f.Aggregate == nil {
			continue
		}
		whole, halves := f.Aggregate(), []Aggregator{f.Aggregate(), f.Aggregate()}
		for row := range 1000 {
			v := []value.Value{value.Null, value.Int(random.Int64N(1e9)), value.Float(random.NormFloat64() * 1e6)}[random.IntN(3)]
			group, fraction := random.IntN(groupCount-1), value.Float(0.3)
			if err := errors.Join(whole.Add(group, v, fraction), halves[row/500].Add(group, v, fraction)); err != nil {
				t.Fatal(err)
			}
		}
		halves[0].Merge([]int32{0, 1, 2, 3}, halves[1])
		for group := range groupCount {
			got, _ := halves[0].Result(group)
			want, err := whole.Result(group)
			near := strings.HasPrefix(name, "stDev") && math.Abs(got.Float()-want.Float()) < 1e-12*want.Float()
			if err != nil || !value.Identical(got, want) && !near {
				t.Errorf("%s of group %d: merged %v, whole %v, %v", name, group, got, want, err)
			}
		}
	}
}

func TestGrowthStopsAtTheBudget(t *testing.T) {
	env := &Env{Memory: 1 << 16}
	replace := lookup(t, "replace")
	for name, grow := range map[string]func(v value.Value) (value.Value, error){
		"string": func(v value.Value) (value.Value, error) { return add(env, v, v) },
		"list":   func(v value.Value) (value.Value, error) { return add(env, value.List(asList(v)), v) },
		"replace": func(v value.Value) (value.Value, error) {
			return replace.Call(env, []value.Value{v, value.String("a"), v})
		},
		"nesting": func(v value.Value) (value.Value, error) {
			pair := value.List([]value.Value{v, v})
			_, err := env.Admit(pair)
			return pair, err
		},
	} {
		v, err := value.String("aa"), error(nil)
		for i := 0; i < 20 && err == nil; i++ {
			v, err = grow(v)
		}
		if !errors.Is(err, diag.Limit) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
