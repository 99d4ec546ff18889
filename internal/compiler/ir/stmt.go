package ir

import (
	"fmt"
	"go/token"
	"strings"
)

// A Block is statements in order.
type Block []Stmt

// A Var is a mutable scalar, in scope after its Decl.
type Var struct {
	ID   int
	Type *Type
	Name string
	// Deferred is set for a host variable that may hold a result which is still on the device.
	Deferred bool
}

// A Label names a Labeled statement.
type Label struct {
	ID int
}

// A Place is a Var or, if that is nil, the scalar at Addr.
type Place struct {
	Var  *Var
	Addr *Value
}

// A Stmt is one of the statement types of this package.
type Stmt interface {
	// Operands returns the values that the statement itself reads, for reading or replacing.
	Operands() []**Value
	// Blocks returns the blocks nested in it.
	Blocks() []*Block
	// Results returns the leaves that it defines.
	Results() []**Value
	// copy returns a copy that shares the nested blocks.
	copy() Stmt
}

// Load reads the scalar at Addr. If When is not nil and is false, the result is 0 and nothing is read.
type Load struct {
	leaf
	Result, Addr, When *Value
	// Early is set if it was moved ahead of a condition or a loop, so that the source may not make it at all.
	Early bool
	// Start is set if it only asks what a reduction into Addr started from, and so is no use of its result.
	Start bool
	// Leads is set if it is worth fetching what later iterations will load here.
	Leads bool
	// Stays is set if it must not be moved out of its kernel, or replaced by a load from before it.
	Stays bool
	Pos   token.Pos
}

// Store writes the scalar at Addr.
type Store struct {
	leaf
	Addr, Value *Value
	// Leads is as for a Load.
	Leads bool
	// Own is set for the runtime's memory, which no pointer of the user's leads to, and of which each iteration has its own part.
	Own bool
	Pos token.Pos
}

// MaxAllocation is the size in bytes beyond which Go's make panics.
const MaxAllocation = 1 << 48

// Alloc makes Count zeroed elements, or one variable if Count is nil.
type Alloc struct {
	leaf
	Result, Count *Value
	Elem          *Type
	// Confined is set if the memory is dead by the time the statement runs again or its function returns.
	Confined bool
	// Overwritten, unless nil, is a condition under which every element is stored before any is read.
	Overwritten *Value
	// A kernel's memory that is not Confined is dead once With is made again, or once none of Avoids leads to it, if either is set.
	With   *Value
	Avoids []*Value
	Pos    token.Pos
}

// OnHeap reports whether one of those is.
func (s *Alloc) OnHeap() bool { return s.With != nil || s.Avoids != nil }

// Decl brings a Var into scope, set to zero.
type Decl struct {
	leaf
	Var *Var
}

// Get reads a Var.
type Get struct {
	leaf
	Result *Value
	Var    *Var
	Pos    token.Pos
}

// Set writes a Var.
type Set struct {
	leaf
	Var   *Var
	Value *Value
	Pos   token.Pos
}

// Check ends the call with an error unless Cond holds. The message is Format applied to Values.
type Check struct {
	leaf
	Cond   *Value
	Format string
	// Panic, if set, takes the place of Format: it is the Go expression for the value to panic with.
	Panic  string
	Values []*Value
	Pos    token.Pos
}

// IndexFormat is the Format of the check of an index, which is its first value.
const IndexFormat = "index out of range [%d] with length %d"

// WideIndex returns the index that s checks, if a 32-bit machine cuts that short before Cond sees it.
func (s *Check) WideIndex() *Value {
	if strings.HasSuffix(s.Format, IndexFormat) && !s.Values[0].IsConst() && (s.Values[0].Type == Int64 || s.Values[0].Type == Uint64) {
		return s.Values[0]
	}
	return nil
}

// PanicValues names the slice in which a check's Panic finds its Values.
const PanicValues = "_values"

// Report adds v to the check's Values, and returns the expression by which its Panic reads it.
func (s *Check) Report(v *Value) string {
	t := v.Type
	if t.IsInteger() {
		t = map[Kind]*Type{KindSigned: Int64, KindUnsigned: Uint64}[t.Kind]
	}
	s.Values = append(s.Values, v)
	return fmt.Sprintf("%s[%d].(%s)", PanicValues, len(s.Values)-1, t)
}

// Update replaces Place with Op(Place, Value). The iterations of a parallel loop may share the place:
// each thread then has its own copy of a Var, and memory is updated one lane at a time.
type Update struct {
	leaf
	Op Op
	Place
	Value *Value
	// Atomic is set if other threads may update the same memory.
	Atomic bool
	Pos    token.Pos
}

// Atomic is an operation of sync/atomic on a 32- or 64-bit integer. It replaces the scalar at Addr
// with Op of it and Value, and Result is what it held before. Op is OpAdd, OpAnd, OpOr or OpAssign.
// An OpAssign with an Expected happens only if that is what it held.
type Atomic struct {
	leaf
	Op                            Op
	Result, Addr, Value, Expected *Value
	Pos                           token.Pos
}

// OnlyLoads reports whether s leaves memory as it is.
func (s *Atomic) OnlyLoads() bool { return s.Op == OpOr && s.Value.Is(0) }

// Best is "if Value beats Key { Key = Value; Body }". Body only assigns what goes with the key.
type Best struct {
	leaf
	Key   Place
	Value *Value
	Order Order
	Body  Block
	Pos   token.Pos
}

// An Order says when a value beats the best so far.
type Order struct {
	Greatest bool
	// Ties is set when an equal value wins too, so that the last one is kept.
	Ties bool
}

// If runs one of two blocks. In a Guard, Else is the rarely needed, fully checked form of Then.
type If struct {
	leaf
	Cond       *Value
	Then, Else Block
	Guard      bool
}

// Labeled runs Body, which a Break may leave.
type Labeled struct {
	leaf
	Label *Label
	Body  Block
}

// Break goes to the end of the enclosing Labeled with its label.
type Break struct {
	leaf
	Label *Label
}

// Go is host code in source form. It may read and write any memory, and run its blocks any number of times.
type Go struct {
	Parts []Part
	// Defines are the addresses of the Go variables that it declares.
	Defines []*Value
	// Callee names the function, if this is a call. Unless Compiled, it runs as plain Go.
	Callee   string
	Compiled bool
	// Note tells the user why a par loop runs on one core here.
	Note string
	// Contained is set if the only memory that it shares with kernels is in Touches.
	// A device with memory of its own brings just that up to date, and otherwise everything.
	Contained bool
	Touches   []Region
	// Deferred is set for a defer statement, and Silent for one that has no effect.
	Deferred, Silent bool
	// StandsIn is set if it does what the other side of its If does, for arrays that overlap.
	StandsIn bool
	Pos      token.Pos
}

// A Region is Count elements at Base, which may be nil.
type Region struct {
	Base, Count *Value
	Elem        *Type
	ReadOnly    bool
}

// A Part is a piece of a Go statement: text, then a value or a block if one is set.
type Part struct {
	Text  string
	Value *Value
	Body  *Block
}
