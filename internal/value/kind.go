package value

import "strings"

// Kind is the run-time type of a value.
type Kind uint8

// The kinds. The numbers of those that a property can hold are part of the stored format.
const (
	KindNull Kind = iota
	KindBool
	KindInt
	KindFloat
	KindString
	KindList
	KindMap
	KindNode
	KindRel
	KindPath
	kindCount
)

var kindNames = [kindCount]string{"null", "boolean", "integer", "float", "string", "list", "map", "node", "relationship", "path"}

func (k Kind) String() string { return kindNames[k] }

// Type is a set of kinds: what an expression may give, or a parameter accepts. Null belongs to every type.
type Type uint16

// The types of one kind, and the common unions.
const (
	TypeBool   Type = 1 << KindBool
	TypeInt    Type = 1 << KindInt
	TypeFloat  Type = 1 << KindFloat
	TypeString Type = 1 << KindString
	TypeList   Type = 1 << KindList
	TypeMap    Type = 1 << KindMap
	TypeNode   Type = 1 << KindNode
	TypeRel    Type = 1 << KindRel
	TypePath   Type = 1 << KindPath
	TypeNumber      = TypeInt | TypeFloat
	TypeEntity      = TypeNode | TypeRel
	TypeKeyed       = TypeEntity | TypeMap // what has properties
	TypeAny    Type = 1<<kindCount - 2
)

// Accepts reports whether a value of the kind belongs to t.
func (t Type) Accepts(k Kind) bool { return k == KindNull || t&(1<<k) != 0 }

func (t Type) String() string {
	if t == TypeAny {
		return "any"
	}
	var names []string
	for k := KindBool; k < kindCount; k++ {
		if t.Accepts(k) {
			names = append(names, k.String())
		}
	}
	return strings.Join(names, " or ")
}
