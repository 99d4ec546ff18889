package ir

import (
	"go/token"
)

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
