package input

// flagValue is a flag and a column that it names.
type flagValue struct{ flag, column string }

// FoundColumn records that a file has the column that a flag names.
func (r *Import) FoundColumn(flag, column string) {
	if r.columns == nil {
		r.columns = map[flagValue]error{}
	}
	r.columns[flagValue{flag, column}] = nil
}

// MissedColumn records the error to give if no file turns out to have the column.
func (r *Import) MissedColumn(flag, column string, err error) {
	if _, seen := r.columns[flagValue{flag, column}]; !seen {
		r.FoundColumn(flag, column)
		r.columns[flagValue{flag, column}] = err
	}
}

// CheckColumns fails if a flag names a column that no file has, so that no flag is ignored in silence.
func (r *Import) CheckColumns() error {
	flags := []flagValue{{"--source", r.Source}, {"--target", r.Target}, {"--id", r.ID}, {"--weight", r.Weight}}
	for _, column := range r.Times {
		flags = append(flags, flagValue{"--times", column})
	}
	for _, named := range flags {
		err, seen := r.columns[named]
		switch {
		case err != nil:
			return err
		case !seen && named.column != "":
			return BadOption("%s names %q, but no file has such a column or attribute", named.flag, named.column)
		}
	}
	return nil
}
