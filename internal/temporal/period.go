package temporal

// Period replaces nanoseconds since 1970 on the wall clock with the numbers of the stretches of time that they lie in.
// It lets a caller see cheaply that two moments have the same component, or are truncated to the same start.
type Period = func(walls []int64)

const nanosPerHour = 3600 * NanosPerSecond

// Days is the [Period] of anything that depends only on the date.
func Days(walls []int64) {
	for i, wall := range walls {
		walls[i], _ = floorDivide(wall, NanosPerDay)
	}
}

func hours(walls []int64) {
	for i, wall := range walls {
		walls[i], _ = floorDivide(wall, nanosPerHour)
	}
}

func hoursOfDay(walls []int64) {
	for i, wall := range walls {
		_, clock := floorDivide(wall, NanosPerDay)
		walls[i] = clock / nanosPerHour
	}
}

// PeriodOf returns the period within which truncation to a unit gives the same, or nil if that is under an hour.
func PeriodOf(unitName string) Period {
	i, err := findName("unit", unitNames, unitName)
	switch {
	case err != nil:
		return nil
	case units[i].firstDay != nil || units[i].nanos == NanosPerDay:
		return Days
	case units[i].nanos == nanosPerHour:
		return hours
	}
	return nil
}

// Period returns the period within which the component is the same, or nil if that is under an hour.
func (c *Component) Period() Period {
	switch {
	case c.needs == hasDate:
		return Days
	case c.Name == "hour":
		return hoursOfDay
	}
	return nil
}
