package packstream_test

import (
	"bytes"
	"encoding/hex"
	"errors"
	"math"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/internal/memory"
	"github.com/cgdb/cgdb/server/internal/packstream"
)

func unhex(t testing.TB, text string) []byte {
	t.Helper()
	data, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// The bytes are worked out by hand from the specification.
func TestBytes(t *testing.T) {
	paris, _ := time.LoadLocation("Europe/Paris")
	for want, v := range map[string]any{
		"C0": nil, "C2": false, "C3": true,
		"7F": int64(127), "F0": int64(-16), "C8 EF": int64(-17), "C9 0080": int64(128), "C9 FF7F": int64(-129),
		"CA 00008000": int64(32768), "CB 0000000080000000": int64(1 << 31), "CB 8000000000000000": int64(math.MinInt64),
		"C1 3FF8000000000000":                       1.5,
		"82 C3A9":                                   "é",
		"D0 10" + strings.Repeat("61", 16):          strings.Repeat("a", 16),
		"D1 0100" + strings.Repeat("61", 256):       strings.Repeat("a", 256),
		"D6 00010000" + strings.Repeat("C0", 1<<16): make([]any, 1<<16),
		"A2 8161 90 8162 A0":                        map[string]any{"b": map[string]any{}, "a": []any{}},
		"B1 44 FF":                                  cgdb.Date{Year: 1969, Month: 12, Day: 31},
		"B1 74 2A":                                  cgdb.LocalTime{Nanosecond: 42},
		"B2 54 2A C90E10":                           cgdb.OffsetTime{Time: cgdb.LocalTime{Nanosecond: 42}, Offset: 3600},
		"B3 49 C91194 2A C90E10":                    time.Unix(4500, 42).In(time.FixedZone("", 3600)),
		"B3 69 C91194 2A 8C" + hex.EncodeToString([]byte("Europe/Paris")): time.Unix(4500, 42).In(paris),
		"B4 45 01 02 FD 04":                   cgdb.Duration{Months: 1, Days: 2, Seconds: -3, Nanoseconds: 4},
		"B4 4E 03 91 8141 A0 86 6E6F64653A33": cgdb.Node{ID: 3, Labels: []string{"A"}, Properties: map[string]any{}},
	} {
		got, err := packstream.Append(nil, v)
		if err != nil || !bytes.Equal(got, unhex(t, want)) {
			t.Errorf("%.60v is %.40X, %v; want %.80s", v, got, err, want)
		}
		back, err := packstream.Decode(got, nil)
		if err != nil || cgdb.Format(back) != cgdb.Format(v) {
			t.Errorf("%.60v came back as %.60v, %v", v, back, err)
		}
	}
}

// rowsOfEveryKind has each kind of value as a database gives it.
func rowsOfEveryKind(t testing.TB) (rows [][]any) {
	db, err := cgdb.OpenTemporary()
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	for _, statement := range []string{
		`CREATE p = (a:A:B {x: [1, 2], at: date('2024-02-29')})-[r:R {w: 1.5}]->(b)<-[:S]-(c)-[:LOOP]->(c)-[:R]->(a) RETURN p, a, b, r, [{n: a}]`,
		`MATCH p = (:A) RETURN p`,
		`RETURN null, true, -0.0, 1.0/0.0, 9223372036854775807, '', '日本語🙂', [], {}, [[1, [null]], {a: {b: []}}]`,
		`RETURN date('-999999999-01-01'), date('+999999999-12-31'), localtime('23:59:59.999999999'), time('00:00:00.000000001-18:00'),
			localdatetime('1969-12-31T23:59:59.5'), localdatetime('+999999999-12-31T23:59:59.999999999'),
			duration('P-1Y2M-3DT-0.000000001S'), duration('PT0S')`,
		`UNWIND ['2024-01-01T00:00Z', '0001-01-01T00:00:00.000000001+05:45', '2024-10-27T02:30+02:00[Europe/Paris]',
			'2024-10-27T02:30+01:00[Europe/Paris]', '1818-07-21T21:40[Europe/Stockholm]', '2024-01-01T00:00[Europe/London]',
			'2024-01-01T00:00[UTC]', '2024-01-01T00:00[Etc/UTC]'] AS text RETURN datetime(text)`,
	} {
		result, err := db.Query(t.Context(), statement, nil)
		if err != nil {
			t.Fatal(err)
		}
		for result.Next() {
			row, _ := result.Values()
			rows = append(rows, row)
		}
		if err := result.Err(); err != nil {
			t.Fatal(err)
		}
	}
	return rows
}

func TestRowsComeBackExactly(t *testing.T) {
	for _, row := range rowsOfEveryKind(t) {
		data, err := packstream.AppendMessage(nil, 0x71, row)
		if err != nil {
			t.Fatal(err)
		}
		tag, fields, err := packstream.DecodeMessage(data, nil)
		if err != nil || tag != 0x71 || !reflect.DeepEqual(fields, []any{row}) {
			t.Errorf("%#v came back as %#v, %v", row, fields, err)
		}
		for end := range data {
			if _, _, err := packstream.DecodeMessage(data[:end], nil); !errors.Is(err, packstream.ErrMalformed) {
				t.Fatalf("the first %d bytes of %v gave %v", end, row, err)
			}
		}
	}
}

func TestParametersAreConverted(t *testing.T) {
	type person struct {
		Name string `cgdb:"name"`
	}
	data, err := packstream.Append(nil, []any{uint8(1), []float32{0.5}, &person{"Ann"}, 90 * time.Second, map[string]int{"a": 1}})
	back, _ := packstream.Decode(data, nil)
	if got, want := cgdb.Format(back), "[1, [0.5], {name: 'Ann'}, duration('PT1M30S'), {a: 1}]"; err != nil || got != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
	cycle := []any{nil}
	cycle[0] = cycle
	for i, v := range []any{cycle, make(chan int), cgdb.Path{}, cgdb.Date{Year: 2023, Month: 2, Day: 29}} {
		if data, err := packstream.Append([]byte{1}, v); err == nil || len(data) != 1 {
			t.Errorf("value %d gave %d bytes and %v", i, len(data), err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for input, want := range map[string]string{
		"A1 8178 91 CC0100":                     `in "x": cgdb has no type for bytes`,
		"B3 58 01 01 01":                        "no type for points",
		"81 FF":                                 "UTF-8",
		"01 01":                                 "more bytes",
		"C4":                                    "marker is unknown",
		"A1 01 01":                              "wrong type",
		"B2 44 01 01":                           "number of fields",
		"B1 44 CB7FFFFFFFFFFFFFFF":              "outside the years",
		"B1 74 FF":                              "time of day",
		"B2 54 00 CA7FFFFFFF":                   "18 hours",
		"B3 69 00 00 85 4C6F63616C":             `no time zone named "Local"`,
		"B3 50 90 90 90":                        "incomplete",
		"B3 50 91 B44E0090A080 90 92 0100":      "that it lacks",
		strings.Repeat("91", 5000) + "01":       "deep",
		"D5 1000" + strings.Repeat("A0", 1<<12): "more than the memory budget",
	} {
		if _, err := packstream.Decode(unhex(t, input), memory.New(1<<20).Start(0)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s gave %v; want %s", input, err, want)
		}
	}
}

func TestDeclaredLengthsAllocateLittle(t *testing.T) {
	nested := strings.Repeat("D5 8000", 1000) + strings.Repeat("00", 1<<15)
	for _, input := range []string{"D6 7FFFFFFF", "DA FFFFFFFF", "D2 7FFFFFFF", nested} {
		data := unhex(t, input)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := packstream.Decode(data, nil)
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, packstream.ErrMalformed) || allocated > 1<<20 {
			t.Errorf("%.20s allocated %d bytes and gave %v", input, allocated, err)
		}
	}
}

// FuzzDecode checks that whatever decodes can be written, and is then stable.
func FuzzDecode(f *testing.F) {
	for _, row := range rowsOfEveryKind(f) {
		for _, v := range row {
			data, _ := packstream.Append(nil, v)
			f.Add(data)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		v, err := packstream.Decode(data, memory.New(1<<20).Start(0))
		if err != nil {
			return
		}
		first, err := packstream.Append(nil, v)
		if err != nil {
			t.Fatalf("%#v cannot be written: %v", v, err)
		}
		v, err = packstream.Decode(first, nil)
		second, _ := packstream.Append(nil, v)
		if err != nil || !bytes.Equal(first, second) {
			t.Fatalf("%X became %X, %v", first, second, err)
		}
	})
}
