package value

import (
	"slices"
)

// Type is a set of kinds: what an expression may give, or a parameter accepts. Null belongs to every type.
type Type uint32

// The types of one kind, and the common unions.
const (
	TypeBool          Type = 1 << KindBool
	TypeInt           Type = 1 << KindInt
	TypeFloat         Type = 1 << KindFloat
	TypeString        Type = 1 << KindString
	TypeList          Type = 1 << KindList
	TypeMap           Type = 1 << KindMap
	TypeNode          Type = 1 << KindNode
	TypeRel           Type = 1 << KindRel
	TypePath          Type = 1 << KindPath
	TypeDate          Type = 1 << KindDate
	TypeLocalTime     Type = 1 << KindLocalTime
	TypeTime          Type = 1 << KindTime
	TypeLocalDateTime Type = 1 << KindLocalDateTime
	TypeDateTime      Type = 1 << KindDateTime
	TypeDuration      Type = 1 << KindDuration
	TypeMoment             = TypeDate | TypeLocalTime | TypeTime | TypeLocalDateTime | TypeDateTime
	TypeTemporal           = TypeMoment | TypeDuration
	TypeNumber             = TypeInt | TypeFloat
	TypeEntity             = TypeNode | TypeRel
	TypeKeyed              = TypeEntity | TypeMap // what has properties
	TypeAny           Type = (1<<kindCount - 1) &^ (1 << KindNull)
)

// Type returns the set of just this kind. That of null has a member of its own, which [TypeAny] lacks.
func (k Kind) Type() Type { return 1 << k }

// Accepts reports whether a value of the kind belongs to t.
func (t Type) Accepts(k Kind) bool { return k == KindNull || t&k.Type() != 0 }

// namingOrder is the order in which a message lists the kinds of a type.
var namingOrder = []Kind{
	KindBool, KindInt, KindFloat, KindString, KindList, KindMap, KindNode, KindRel, KindPath,
	KindDate, KindLocalTime, KindTime, KindLocalDateTime, KindDateTime, KindDuration,
}

func (t Type) String() string {
	if t == TypeAny {
		return "any"
	}
	members := slices.DeleteFunc(slices.Clone(namingOrder), func(k Kind) bool { return !t.Accepts(k) })
	if t&TypeMoment == TypeMoment { // the five would swamp a message
		members = slices.DeleteFunc(members, func(k Kind) bool { return k.IsMoment() && k != KindDate && k != KindTime })
	}
	return join(members, " or ", Kind.String)
}
