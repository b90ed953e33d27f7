package load

// IsMissing recognises what programs write for no value. As an id, it would join all the rows that lack one.
func IsMissing(cell string) bool {
	switch cell {
	case "NA", "N/A", "n/a", "#N/A", "null", "NULL", "Null", "(null)", "None", `\N`, "<NA>", "NaT":
		return true
	}
	return false
}

// IsMissingID adds what floats, JavaScript and spreadsheets show for no value.
func IsMissingID(cell string) bool {
	switch cell {
	case "nan", "NaN", "undefined", "-", "--", "?", "(blank)", "#REF!", "#VALUE!", "#NAME?":
		return true
	}
	return IsMissing(cell)
}
