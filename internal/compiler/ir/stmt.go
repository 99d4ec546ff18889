package ir

import (
	"fmt"
	"go/token"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/technique"
)

// A Program is the compiled code of one package.
type Program struct {
	*Builder
	Fset  *token.FileSet
	Funcs []*Func
	// Direct is set if host code is to run on the accelerator wherever it can.
	Direct bool
	// Decls are Go declarations that go with the functions, such as the twins that call them.
	Decls []string
	Imports
}

// A Func is a host function. Its parameters and results are Go variables.
type Func struct {
	// Name is the function's name in the source, and Pos its place.
	Name string
	Pos  token.Pos
	// Header is the Go declaration up to the body.
	Header string
	// Types are Go declarations that precede the body, each in a block inside the last.
	Types []string
	// End is where the deferred calls run, if there are any.
	End token.Pos
	// Contract allows a product and a sum to become one fused multiply-add.
	Contract bool
	technique.Choice
	// Recovers is set if it, or a function that calls it, may go on after a failed check.
	Recovers bool
	Body     Block
}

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

// Loop runs Body with the int Index going from Lo by Step while it is before Hi, or equal to it if
// Inclusive. With a nil Hi it runs until a Break. A Parallel loop has Step 1 and an exclusive Hi.
type Loop struct {
	Index, Lo, Hi *Value
	Step          int64
	Inclusive     bool
	Parallel      bool
	// Serialised is set for a par loop that runs in order, to find which of its checks fails first.
	Serialised bool
	// Scaffold is set for a loop that only arranges others, and Rare for one that does their edges or prepares for them.
	Scaffold, Rare bool
	// Whole is set for a kernel in which sub-slices are parts of the arrays that they come from, and not arrays of their own.
	Whole bool
	// Ragged is set for a child loop whose length comes from the data. Its long runs go elsewhere, so it is usually short.
	Ragged bool
	// Strands is set for a kernel whose iterations each work through a stack of frames.
	Strands bool
	// Axis, counted from 1, is the axis of the launch's box that gives the loop its bounds in the kernel.
	Axis int
	// Prefetch is set if it has too much to do in the cache for the processor to fetch its other arrays in time.
	Prefetch bool
	// InFlight, unless 0, is how many vectors of iterations should run together.
	InFlight int
	Body     Block
	// StaysOnHost gives the reason why a host loop of a program that is compiled directly is not one launch.
	StaysOnHost string
	// Sources lists the source loops that this one runs: more than one after fusion.
	Sources []Source
}

// A Source is a loop in the user's program.
type Source struct {
	Pos token.Pos
	// Calls are the user's calls through which it was inlined, innermost first.
	Calls []token.Pos
	// OwnsSlices is set if no caller of its function has taken a sub-slice, so that the loop's author knew of any overlap.
	OwnsSlices bool
	// Library names the function that the user calls at Pos, if the loop is that function's.
	Library string
	// Func names the function that it is written in, which spans FuncStart to FuncEnd.
	Func               string
	FuncStart, FuncEnd token.Pos
}

// Outermost returns the place in the host function that leads to the loop.
func (s Source) Outermost() token.Pos {
	if len(s.Calls) == 0 {
		return s.Pos
	}
	return s.Calls[len(s.Calls)-1]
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

// Launch runs Body, whose one parallel loop is a kernel, if Guard holds and its views do not overlap.
// Otherwise it runs Fallback, which has the same meaning.
type Launch struct {
	leaf
	Guard          *Value
	Body, Fallback Block
	// Serial is set when Fallback runs on the host in plain Go's order.
	Serial bool
	// Optional is set if Fallback is the host code as it was written, and Body only saves a GPU some transfers.
	Optional bool
	// Processor is set if Body suits only a processor, so that a GPU takes the Fallback.
	Processor bool
	// Direct is set if it runs a whole host loop as one team. A device may decline it.
	Direct bool
	// Pauses is set if it may put off long child loops. A launch in its Body then Resumes those, and needs no guard or fallback.
	Pauses, Resumes bool
	// Apart is set if no two of its arrays may be the same one.
	Apart bool
	Views []View
	// Cost estimates the operations at one point of the box, as a float64.
	Cost      *Value
	Irregular bool
	// Counts are those of one point, too.
	Counts Counts
	// Ordered gives the reason why the kernel must run on one thread, if it must.
	Ordered string
	// Portable gives the reason why the kernel can only be generated Go, if there is one.
	Portable string
	// HostOnly gives the reason why it cannot run on a GPU, if there is one.
	HostOnly string
	// Untraced is set if it may reach memory that no view describes.
	Untraced bool
	// Deferred lists the reads of Deferred variables that it uses.
	Deferred []*Value
	// Notes tell the user what was decided here, and why.
	Notes []string
}

// A View is an array that a kernel uses: elements Lo up to Hi of the Len at Base, or what Hops lead to from them.
type View struct {
	Base, Lo, Hi, Len *Value
	// Overwritten counts distinct bytes that the kernel is certain to store, and is 0 if it reads any.
	Overwritten *Value
	// Idle is set if only host code around the kernel uses the view.
	Idle bool
	// Internal is set for memory of the runtime's own.
	Internal bool
	Elem     *Type
	Hops     []Hop
	Written  bool
	// Views with the same non-zero Class may be one array.
	Class int
}

// IsPlain reports whether the view is a flat array, or slices of slices and nothing else.
func (v View) IsPlain() bool {
	const maxDepth = 4
	elem := v.Elem
	for _, hop := range v.Hops {
		if elem != SliceHeader || hop.Count >= 0 {
			return false
		}
		elem = hop.Elem
	}
	return len(v.Hops) <= maxDepth
}

// Leaf returns the type of the elements at the end of the view's hops.
func (v View) Leaf() *Type {
	if len(v.Hops) > 0 {
		return v.Hops[len(v.Hops)-1].Elem
	}
	return v.Elem
}

// HoldsSlices reports whether those are slices.
func (v View) HoldsSlices() bool { return v.Leaf() == SliceHeader }

// A Hop follows a pointer held in each element.
type Hop struct {
	// Path leads from the element to the pointer.
	Path []Member
	// Count is the number of elements of type Elem behind it, or ToLen or ToCap.
	Count int64
	Elem  *Type
}

// WholeFootprint is the Overwritten of a view whose every byte the kernel stores.
const WholeFootprint = -1

// Counts that a Hop reads from a slice header.
const (
	ToLen = -1
	ToCap = -2
)

// A Member is a field of a struct, or every element of an array.
type Member struct {
	Of    *Type
	Field int
}

// Loop returns the launch's parallel loop.
func (l *Launch) Loop() *Loop {
	for loop := range Find[*Loop](l.Body...) {
		return loop
	}
	return nil
}

// Axes returns the loops that span the launch's box, outermost first.
func (l *Launch) Axes() []*Loop { return l.Loop().Axes() }

// Axes returns the loops that span the box of a kernel, which l is.
func (l *Loop) Axes() []*Loop {
	var axes []*Loop
	for loop := range Find[*Loop](l) {
		if loop.Axis > len(axes) {
			axes = append(axes, loop)
		}
	}
	return axes
}

// IsTimeLoop reports whether l is a plain loop around parallel ones.
func (l *Loop) IsTimeLoop() bool { return !l.Parallel && HasParallel(l.Body...) }

// Serialise makes l and the loops in it run in order.
func (l *Loop) Serialise() {
	for loop := range Find[*Loop](l) {
		loop.Parallel, loop.Serialised = false, loop.Parallel || loop.Serialised
	}
}

// Unguarded puts the checked form in place of each guard in l, as the par loop that it was. It returns l.
func (l *Loop) Unguarded() *Loop {
	l.Body = Rewrite(l.Body, func(s Stmt) Block {
		if branch, ok := s.(*If); ok && branch.Guard {
			return branch.Else
		} else if loop, ok := s.(*Loop); ok {
			loop.Parallel, loop.Serialised = loop.Parallel || loop.Serialised, false
		}
		return Block{s}
	})
	return l
}

// Pos returns the place of the first source loop.
func (l *Loop) Pos() token.Pos { return l.Sources[0].Pos }
