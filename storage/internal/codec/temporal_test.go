package codec

import (
	"encoding/hex"
	"math/rand/v2"
	"testing"

	"github.com/cgdb/cgdb/internal/temporal"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/internal/varint"
)

func TestTimesPackAsSmallAsTheirIntegers(t *testing.T) {
	const count, yearOfSeconds = 4096, 365 * temporal.SecondsPerDay
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{"Z", "America/New_York"} {
		for _, perSecond := range []int64{1, 1e3, 1e6, 1e9} {
			zone, _ := temporal.ParseZone(name)
			var integers, times []value.Value
			for range count {
				n := 54*yearOfSeconds*perSecond + random.Int64N(yearOfSeconds*perSecond)
				m, _ := temporal.FromEpoch(0, n*(1e9/perSecond), zone)
				integers, times = append(integers, value.Int(n)), append(times, value.Moment(m))
			}
			packed := AppendVector(nil, times)
			const header = 100 // beyond which summer time takes a bit an item
			if got, want := len(packed), len(AppendVector(nil, integers)); got > want+count/8+header {
				t.Errorf("%s, %d a second: %d bytes, against %d for integers", name, perSecond, got, want)
			}
			vector := ReadVector(varint.NewReader(packed), count)
			for i, want := range times {
				if got := vector.At(i); !value.Identical(got, want) {
					t.Fatalf("%s reads back as %s", want, got)
				}
			}
		}
	}
}

// These bytes are in users' databases.
func TestStoredTimesAreFixed(t *testing.T) {
	var items []value.Value
	for _, text := range []string{"1970-01-01T00:00:02Z", "1970-01-01T01:00:06+01:00"} {
		v, _ := value.ParseTemporal(value.KindDateTime, text)
		items = append(items, v)
	}
	const want = "020a00" + "02" + "0a0000000000" + "0a00901c00a03800" + "000100" + "80a8d6b907" + "010101" + "0200000000000000"
	if got := hex.EncodeToString(AppendVector(nil, items)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
