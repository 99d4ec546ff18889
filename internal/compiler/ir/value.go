package ir

import "math"

// An Op is the operation that computes a Value.
type Op uint8

// The operations. Arithmetic is Go's, with both operands of the result's type unless noted.
const (
	OpConst    Op = iota
	OpResult      // defined by a statement
	OpFresh       // defined by an Alloc
	OpVariable    // the address of the Go variable Name
	OpText        // the address of the bytes of the string Name

	OpAdd
	OpSub
	OpMul
	OpDiv // an integer divided by 0 is 0
	OpRem // likewise
	OpAnd // of integers or bools, as are Or, Xor and Not
	OpOr
	OpXor
	OpNot
	OpNeg
	OpShl // the count is a uint64
	OpShr
	OpMin
	OpMax
	OpMathMin // math.Min, where an infinity beats NaN
	OpMathMax

	OpEq
	OpNe
	OpLt
	OpLe
	OpBelow  // uint(a) < uint(b), of ints
	OpAtMost // uint(a) <= uint(b), of ints

	OpSelect  // cond, a, b
	OpConvert // between numeric types
	OpBitcast // between a float and the unsigned integer of its size
	OpCall    // the intrinsic Name

	OpIndex // base, i, n: element i of the n of type Mem at base
	OpSlice // the same address, as the start of a sub-slice; n is the capacity
	OpField // base: field Bits of the struct Mem

	OpAssign  // only in an Update: the new value replaces the old
	OpLesser  // likewise, if it is less
	OpGreater // or greater
)

var opNames = [...]string{
	"const", "result", "fresh", "variable", "text",
	"add", "sub", "mul", "div", "rem", "and", "or", "xor", "not", "neg", "shl", "shr", "min", "max", "mathmin", "mathmax",
	"eq", "ne", "lt", "le", "below", "atmost",
	"select", "convert", "bitcast", "call", "index", "slice", "field", "assign", "lesser", "greater",
}

func (op Op) String() string { return opNames[op] }

// IsComparison reports whether op compares two operands.
func (op Op) IsComparison() bool { return op >= OpEq && op <= OpAtMost }

// IsAddress reports whether op is a step in an address chain.
func (op Op) IsAddress() bool { return op == OpIndex || op == OpSlice || op == OpField }

// A Value is an immutable scalar. Equal operations from one Builder are the same pointer.
type Value struct {
	ID int
	Op Op
	// Depth counts the operations on the longest way down to a leaf.
	Depth int32
	Type  *Type
	Args  []*Value
	// Bits is a constant (integers extended to 64 bits, floats as float64) or a field number.
	Bits uint64
	Mem  *Type
	// Name is part of the operation where the Op says so, and otherwise a name from the source.
	Name string
}

// IsConst reports whether v is a constant.
func (v *Value) IsConst() bool { return v.Op == OpConst }

// Is reports whether v is the integer constant n.
func (v *Value) Is(n int64) bool {
	return v.IsConst() && v.Type.IsInteger() && v.Int() == n
}

// IsTrue reports whether v is the constant true.
func (v *Value) IsTrue() bool { return v.IsConst() && v.Type == Bool && v.Bits != 0 }

// IsFalse reports whether v is the constant false.
func (v *Value) IsFalse() bool { return v.IsConst() && v.Type == Bool && v.Bits == 0 }

// Int returns an integer constant.
func (v *Value) Int() int64 { return int64(v.Bits) }

// Float returns a float constant.
func (v *Value) Float() float64 { return math.Float64frombits(v.Bits) }

// Field returns the field number of an OpField.
func (v *Value) Field() int { return int(v.Bits) }

// Root returns the pointer that the address chain v starts from.
func (v *Value) Root() *Value {
	for v.Op.IsAddress() {
		v = v.Args[0]
	}
	return v
}

// Visit calls visit once for v and each value under it, except under those for which it returns false.
// seen may be shared between calls.
func (v *Value) Visit(seen map[*Value]bool, visit func(*Value) bool) {
	if seen[v] {
		return
	}
	seen[v] = true
	if visit(v) {
		for _, arg := range v.Args {
			arg.Visit(seen, visit)
		}
	}
}

// Contains reports whether v or any value under it matches.
func (v *Value) Contains(match func(*Value) bool) bool {
	found := false
	v.Visit(map[*Value]bool{}, func(u *Value) bool {
		found = found || match(u)
		return !found
	})
	return found
}

// Uses reports whether v is, or is computed from, other.
func (v *Value) Uses(other *Value) bool {
	// Operands are made before the operations on them.
	found := false
	v.Visit(map[*Value]bool{}, func(u *Value) bool {
		found = found || u == other
		return !found && u.ID > other.ID
	})
	return found
}

// Conjuncts returns the conditions whose conjunction is v.
func (v *Value) Conjuncts() []*Value { return v.appendConjuncts(make([]*Value, 0, 4)) }

func (v *Value) appendConjuncts(list []*Value) []*Value {
	if v.Op != OpAnd {
		return append(list, v)
	}
	return v.Args[1].appendConjuncts(v.Args[0].appendConjuncts(list))
}
