package clustering

import (
	"context"

	"github.com/cgdb/cgdb/exec/community/graphproc"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
)

func setProcedure() *proc.Procedure {
	return option.Procedure(proc.Procedure{
		Name: "community.set", Summary: "Stores a name, a summary or other properties on a community of a clustering.",
		Example: "CALL community.set('community', 0, {name: 'Digne'})", Writes: true,
		Params: []proc.Param{
			graphproc.PropertyParam,
			{Name: "community", Type: value.TypeInt, Summary: "Its id, or its number at the given level."},
			{Name: "properties", Type: value.TypeMap, Summary: "They are added to those that it has. A null removes one."},
		},
	}, []option.Option{option.CommunityLevel}, setProperties)
}

func setProperties(ctx context.Context, call *proc.Call, config option.Config) error {
	community, properties := call.Args[1], call.Args[2]
	if community.IsNull() {
		return diag.New(diag.Argument, "", "community.set needs a community, not null")
	}
	if properties.IsNull() {
		return diag.New(diag.Argument, "", "community.set needs a map of properties, not null").WithHint("{name: null} removes the name")
	}
	directory, err := graphproc.Directory(call)
	if err != nil {
		return err
	}
	return directory.Set(ctx, community.Int(), graphproc.LevelOf(config), properties)
}
