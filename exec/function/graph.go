package function

import (
	"strconv"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

func graphFunctions() []*Function {
	return []*Function{
		scalar("id", integer, func(env *Env, args []value.Value) (value.Value, error) {
			return value.Int(id(env.Tx, args[0])), nil
		}, entity),
		scalar("elementId", text, func(env *Env, args []value.Value) (value.Value, error) {
			return value.String(args[0].Kind().String() + ":" + strconv.FormatInt(id(env.Tx, args[0]), 10)), nil
		}, entity),
		scalar("type", text, func(env *Env, args []value.Value) (value.Value, error) {
			return value.String(env.Tx.TypeNames()[args[0].Rel().Type]), nil
		}, value.TypeRel),
		scalar("labels", list, labels, value.TypeNode).readingElement(),
		scalar("properties", value.TypeMap, func(env *Env, args []value.Value) (value.Value, error) {
			return env.Properties(args[0])
		}, keyed).readingElement(),
		scalar("keys", list, keys, keyed).readingElement(),
		simple("startNode", value.TypeNode, func(v value.Value) value.Value { return value.Node(v.Rel().Source) }, value.TypeRel),
		simple("endNode", value.TypeNode, func(v value.Value) value.Value { return value.Node(v.Rel().Target) }, value.TypeRel),
		simple("length", integer, func(v value.Value) value.Value { return value.Int(int64(len(v.List()) / 2)) }, value.TypePath),
		simple("nodes", list, func(v value.Value) value.Value { return everyOther(v.List()) }, value.TypePath),
		simple("relationships", list, func(v value.Value) value.Value { return everyOther(v.List()[1:]) }, value.TypePath),
	}
}

func id(tx *storage.Tx, v value.Value) int64 {
	if v.Kind() == value.KindNode {
		return int64(v.Node())
	}
	return tx.RelSerial(v.Rel().ID)
}

func everyOther(steps []value.Value) value.Value {
	items := make([]value.Value, (len(steps)+1)/2)
	for i := range items {
		items[i] = steps[2*i]
	}
	return value.List(items)
}

// Alive returns an error if v is a node or relationship that has been deleted.
func (env *Env) Alive(v value.Value) error {
	if v.Kind() == value.KindNode && !env.Tx.NodeExists(v.Node()) || v.Kind() == value.KindRel && !env.Tx.RelExists(v.Rel()) {
		return diag.New(diag.EntityNotFound, "DeletedEntityAccess", "%s %d has been deleted", v.Kind(), id(env.Tx, v))
	}
	return nil
}

func hasNoProperties(v value.Value) error {
	return diag.New(diag.Type, "InvalidArgumentType", "expected a map, node or relationship, but got %s", v.Kind())
}

// Properties returns a map, or the properties of a node or relationship as a map; null for null.
func (env *Env) Properties(subject value.Value) (value.Value, error) {
	if subject.Kind() == value.KindNode {
		env.Notices.ReadNodes(subject)
	}
	return env.PropertiesUnnoticed(subject)
}

// PropertiesUnnoticed is [Env.Properties] for a caller that does not pass the values on, and so raises no notice about them.
func (env *Env) PropertiesUnnoticed(subject value.Value) (value.Value, error) {
	switch subject.Kind() {
	case value.KindNull, value.KindMap:
		return subject, nil
	case value.KindNode:
		return env.Tx.NodeProperties(subject.Node()), env.Alive(subject)
	case value.KindRel:
		return env.Tx.RelProperties(subject.Rel().ID), env.Alive(subject)
	default:
		return value.Null, hasNoProperties(subject)
	}
}

// Property is subject.key, looked up by name.
func (env *Env) Property(subject value.Value, key string) (value.Value, error) {
	if subject.Kind() == value.KindNode && env.Notices.Watching() {
		if id, known := env.Tx.Key(key); known {
			env.Notices.Read(subject.Node(), id)
		}
	}
	all, err := env.PropertiesUnnoticed(subject)
	found, _ := all.Get(key)
	return found, err
}

func keys(env *Env, args []value.Value) (value.Value, error) {
	all, err := env.Properties(args[0])
	return listOf(all.Fields(), func(f value.Field) value.Value { return value.String(f.Key) }), err
}

func labels(env *Env, args []value.Value) (value.Value, error) {
	names := env.Tx.LabelNames()
	return listOf(env.Tx.Labels(args[0].Node()), func(l storage.LabelID) value.Value { return value.String(names[l]) }), env.Alive(args[0])
}
