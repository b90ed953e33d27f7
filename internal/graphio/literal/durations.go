package literal

import (
	"fmt"
	"strings"
)

// Duration spells a length of time in ISO 8601, as in P1M2DT3H4M5.5S. The seconds and nanoseconds have one sign.
func Duration(months, days, seconds, nanoseconds int64) string {
	unit := func(n int64, letter string) string {
		if n == 0 {
			return ""
		}
		return fmt.Sprint(n, letter)
	}
	date := unit(months, "M") + unit(days, "D")
	clock := unit(seconds/3600, "H") + unit(seconds/60%60, "M")
	seconds %= 60
	switch {
	case nanoseconds > 0:
		clock += strings.TrimRight(fmt.Sprintf("%d.%09d", seconds, nanoseconds), "0") + "S"
	case nanoseconds < 0:
		clock += strings.TrimRight(fmt.Sprintf("-%d.%09d", -seconds, -nanoseconds), "0") + "S"
	case seconds != 0 || date+clock == "":
		clock += fmt.Sprint(seconds, "S")
	}
	return strings.TrimSuffix("P"+date+"T"+clock, "T")
}
