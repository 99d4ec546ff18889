package ir

import (
	"math"
	"slices"
)

// A Builder makes the values of one program, simplifying each and sharing equal ones.
type Builder struct {
	shared map[valueKey]*Value
	lastID int
	// The analyses ask for these two far more often than for anything else.
	no, yes *Value
}

// maxArgs is the most operands that an operation has.
const maxArgs = 3

type valueKey struct {
	op       Op
	typ, mem *Type
	args     [maxArgs]*Value
	bits     uint64
	name     string
}

// NewBuilder returns an empty Builder.
func NewBuilder() *Builder {
	b := &Builder{shared: map[valueKey]*Value{}}
	b.no, b.yes = b.Const(Bool, 0), b.Const(Bool, 1)
	return b
}

// NextID returns a number that nothing else in the program has.
func (b *Builder) NextID() int {
	b.lastID++
	return b.lastID
}

func (b *Builder) share(v Value) *Value {
	key := valueKey{op: v.Op, typ: v.Type, mem: v.Mem, bits: v.Bits, name: v.Name}
	copy(key.args[:], v.Args)
	if known := b.shared[key]; known != nil {
		return known
	}
	made := new(v)
	made.ID, made.Depth, b.shared[key] = b.NextID(), 0, made
	for _, arg := range v.Args {
		made.Depth = max(made.Depth, arg.Depth+1)
	}
	return made
}

func (b *Builder) operation(v Value) *Value {
	if folded := b.fold(&v); folded != nil {
		return folded
	}
	if simpler := b.simplify(&v); simpler != nil {
		return simpler
	}
	return b.share(v)
}

// Leaf returns a new value for a statement to define.
func (b *Builder) Leaf(op Op, t *Type, name string) *Value {
	return &Value{ID: b.NextID(), Op: op, Type: t, Name: name}
}

// Result returns a new OpResult leaf.
func (b *Builder) Result(t *Type) *Value { return b.Leaf(OpResult, t, "") }

// Variable returns the address of a Go variable that is in scope throughout the function.
func (b *Builder) Variable(name string) *Value {
	return b.share(Value{Op: OpVariable, Type: Pointer, Name: name})
}

// Text returns the address of a constant string's bytes.
func (b *Builder) Text(s string) *Value { return b.share(Value{Op: OpText, Type: Pointer, Name: s}) }

// Const returns the constant of type t with the given bits, wrapped to t's range.
func (b *Builder) Const(t *Type, bits uint64) *Value {
	switch spare := 64 - 8*t.Size; t.Kind {
	case KindSigned:
		bits = uint64(int64(bits) << spare >> spare)
	case KindUnsigned:
		bits = bits << spare >> spare
	}
	return b.share(Value{Op: OpConst, Type: t, Bits: bits})
}

// Zero returns the zero value of a scalar type.
func (b *Builder) Zero(t *Type) *Value { return b.Const(t, 0) }

// Int returns an int constant.
func (b *Builder) Int(n int64) *Value { return b.Const(Int, uint64(n)) }

// Bool returns a bool constant.
func (b *Builder) Bool(x bool) *Value {
	if x {
		return b.yes
	}
	return b.no
}

// Float returns x rounded to type t.
func (b *Builder) Float(t *Type, x float64) *Value {
	if t == Float32 {
		x = float64(float32(x))
	}
	return b.Const(t, math.Float64bits(x))
}

// Extreme returns the greatest or least value of t: an infinity for floats.
func (b *Builder) Extreme(t *Type, greatest bool) *Value {
	var least uint64
	switch t.Kind {
	case KindFloat:
		return b.Float(t, math.Inf(map[bool]int{true: 1, false: -1}[greatest]))
	case KindSigned:
		least = 1 << (8*t.Size - 1)
	}
	if greatest {
		return b.Const(t, ^least)
	}
	return b.Const(t, least)
}

// Identity returns the value that op leaves the other operand unchanged by.
func (b *Builder) Identity(op Op, t *Type) *Value {
	switch {
	case op == OpMin || op == OpMathMin || op == OpLesser:
		return b.Extreme(t, true)
	case op == OpMax || op == OpMathMax || op == OpGreater:
		return b.Extreme(t, false)
	case op == OpAnd && t.Kind == KindUnsigned:
		return b.Extreme(t, true)
	case op == OpAnd:
		return b.Unary(OpNot, b.Zero(t))
	case op == OpMul && t.IsFloat():
		return b.Float(t, 1)
	case op == OpMul:
		return b.Const(t, 1)
	case op == OpAdd && t.IsFloat():
		// Only -0 keeps the sign of a sum of negative zeros.
		return b.Float(t, math.Copysign(0, -1))
	}
	return b.Zero(t)
}

// Unary returns OpNot or OpNeg of x.
func (b *Builder) Unary(op Op, x *Value) *Value {
	return b.operation(Value{Op: op, Type: x.Type, Args: []*Value{x}})
}

// Binary returns an arithmetic operation or a comparison.
func (b *Builder) Binary(op Op, x, y *Value) *Value {
	t := x.Type
	switch {
	case op == OpLesser:
		return b.Select(b.Binary(OpLt, y, x), y, x)
	case op == OpGreater:
		return b.Select(b.Binary(OpLt, x, y), y, x)
	case op.IsComparison():
		t = Bool
	}
	return b.operation(Value{Op: op, Type: t, Args: []*Value{x, y}})
}

// Add returns x + y.
func (b *Builder) Add(x, y *Value) *Value { return b.Binary(OpAdd, x, y) }

// Sub returns x - y.
func (b *Builder) Sub(x, y *Value) *Value { return b.Binary(OpSub, x, y) }

// Mul returns x * y.
func (b *Builder) Mul(x, y *Value) *Value { return b.Binary(OpMul, x, y) }

// Not returns the complement of x.
func (b *Builder) Not(x *Value) *Value { return b.Unary(OpNot, x) }

// Or returns x | y.
func (b *Builder) Or(x, y *Value) *Value { return b.Binary(OpOr, x, y) }

// All returns the conjunction of conds, each once.
func (b *Builder) All(conds ...*Value) *Value {
	all, seen := b.Bool(true), map[*Value]bool{}
	for _, cond := range conds {
		for _, c := range cond.Conjuncts() {
			if !seen[c] && !c.IsTrue() {
				seen[c] = true
				all = b.Binary(OpAnd, all, c)
			}
		}
	}
	return all
}

// Beats returns the condition for v to take the place of the best so far.
func (b *Builder) Beats(order Order, v, best *Value) *Value {
	if order.Greatest {
		v, best = best, v
	}
	return b.Binary(map[bool]Op{false: OpLt, true: OpLe}[order.Ties], v, best)
}

// NotNil returns p != nil.
func (b *Builder) NotNil(p *Value) *Value { return b.Binary(OpNe, p, b.Zero(Pointer)) }

// Select returns x if cond holds, and otherwise y.
func (b *Builder) Select(cond, x, y *Value) *Value {
	return b.operation(Value{Op: OpSelect, Type: x.Type, Args: []*Value{cond, x, y}})
}

// Convert returns x converted to t, as Go converts numbers.
func (b *Builder) Convert(t *Type, x *Value) *Value {
	return b.operation(Value{Op: OpConvert, Type: t, Args: []*Value{x}})
}

// Rounded returns the float x, which no sum may now be contracted with.
func (b *Builder) Rounded(x *Value) *Value {
	return b.operation(Value{Op: OpConvert, Type: x.Type, Name: "rounded", Args: []*Value{x}})
}

// Bitcast returns the bits of x as a t.
func (b *Builder) Bitcast(t *Type, x *Value) *Value {
	return b.operation(Value{Op: OpBitcast, Type: t, Args: []*Value{x}})
}

// Call returns the result, of type t, of an intrinsic.
func (b *Builder) Call(name string, t *Type, args ...*Value) *Value {
	return b.operation(Value{Op: OpCall, Type: t, Name: name, Args: args})
}

// Index returns the address of element i of the n at base.
func (b *Builder) Index(elem *Type, base, i, n *Value) *Value {
	return b.operation(Value{Op: OpIndex, Type: Pointer, Mem: elem, Args: []*Value{base, i, n}})
}

// Slice returns the base of the sub-slice that starts at lo.
func (b *Builder) Slice(elem *Type, base, lo, capacity *Value) *Value {
	return b.operation(Value{Op: OpSlice, Type: Pointer, Mem: elem, Args: []*Value{base, lo, capacity}})
}

// Row is Slice for a row of a grid, which overlaps no other row.
func (b *Builder) Row(elem *Type, base, lo, capacity *Value) *Value {
	return b.operation(Value{Op: OpSlice, Type: Pointer, Mem: elem, Name: "row", Args: []*Value{base, lo, capacity}})
}

// IsRow reports whether v comes from Row.
func (v *Value) IsRow() bool { return v.Op == OpSlice && v.Name != "" }

// Field returns the address of a field of the struct at base.
func (b *Builder) Field(t *Type, base *Value, field int) *Value {
	return b.operation(Value{Op: OpField, Type: Pointer, Mem: t, Bits: uint64(field), Args: []*Value{base}})
}

// A Substitution replaces values, and remembers the values it has rebuilt around them.
type Substitution map[*Value]*Value

// Substitute returns v with s applied. A leaf must be added to s before any value that uses it is substituted.
func (b *Builder) Substitute(v *Value, s Substitution) *Value {
	if known := s[v]; known != nil {
		return known
	}
	if len(v.Args) == 0 {
		return v
	}
	args := make([]*Value, 0, maxArgs)
	for _, arg := range v.Args {
		args = append(args, b.Substitute(arg, s))
	}
	result := v
	if !slices.Equal(args, v.Args) {
		rebuilt := *v
		rebuilt.Args = slices.Clone(args)
		result = b.operation(rebuilt)
		// s may know a simpler form of the rebuilt value.
		if simpler := s[result]; simpler != nil && len(result.Args) > 0 {
			result = simpler
		}
	}
	s[v] = result
	return result
}
