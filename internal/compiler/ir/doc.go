// Package ir is Sinter's intermediate form: structured statements over a graph of pure scalar values.
//
// # Values
//
// A [Value] is an immutable scalar: a bool, an integer, a float or a pointer. The front end splits
// everything else into scalars, so a slice is a pointer, a length and a capacity. Operations are
// pure and total (x/0 is 0, and a separate [Check] raises the error), so they have no place in the
// program: they float, a [Builder] shares equal ones, and an emitter computes each where it is
// first needed. Only the leaves are tied down. A leaf is the result of a statement, and may be
// used after that statement in the same [Block] or one nested in it.
//
// An address is a chain of Index, Slice and Field operations from a root pointer. The chain keeps
// element types, field numbers and bounds, so indices stay multi-dimensional and no layout is
// fixed before code is emitted.
//
// # Statements
//
// Memory is reached by [Load] and [Store]. A [Var] is a mutable scalar whose address is never
// taken; the front end puts every variable in memory, and a pass promotes what it can.
//
// Control flow is [If], [Loop] and [Labeled], which [Break] leaves. Go's break is a Labeled around
// the loop, continue is one around its body, and return is one around the inlined function.
//
// A Loop may be Parallel. Inside one, writes that iterations share become [Update] and [Best].
// Planning wraps each outermost parallel loop in a [Launch], whose loop is the kernel.
//
// A recursive function inside a parallel loop is a [Routine], until a pass gives it a stack of its own.
//
// [Go] carries source text for what the IR does not model. It can run only on the host.
//
//	for i := range par.N(len(x)) { s += x[i] }
//
//	par v5 = 0 .. v2 {
//	    check below(v5, v2)
//	    v6 = load index(v1, v5, v2)
//	    update s add v6
//	}
package ir
