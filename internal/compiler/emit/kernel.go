package emit

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// A Kernel is a launch's loop on its own, with the order in which its arguments and results travel.
type Kernel struct {
	Launch *ir.Launch
	// Loop is a copy that uses a parameter for each value that the host computes.
	Loop     *ir.Loop
	Contract bool
	// Scalars travel as words, and Pointers as the bases of views.
	Scalars, Pointers []Argument
	// Views extends the launch's with an empty one for each pointer that is only passed along.
	Views   []ir.View
	Results []Result
	Words   int
	// WriteOnly holds the stores to arrays that the kernel is given and touches nowhere else.
	WriteOnly map[ir.Stmt]bool
}

// An Argument is a value of the host's, the leaf that stands for it in the kernel, and its word or view.
type Argument struct {
	Value, Param *ir.Value
	Slot         int
}

// A Result is a reduction and the word that holds its value. One that assigns has a further word,
// HitWord, that says whether it did; for the others that is 0.
type Result struct {
	analysis.Reduction
	Word, HitWord int
}

// KernelOf lays out the kernel of a launch in fn.
func KernelOf(b *ir.Builder, fn *ir.Func, launch *ir.Launch) *Kernel {
	k := &Kernel{Launch: launch, Contract: fn.Contract, Views: slices.Clone(launch.Views)}
	viewAt := func(p *ir.Value) int {
		return slices.IndexFunc(k.Views, func(v ir.View) bool { return v.Base == p })
	}
	inputs := ir.ScopeOf(launch.Loop()).Inputs(func(p *ir.Value) bool { return viewAt(p) >= 0 })
	body, params := b.Detach(ir.Block{launch.Loop()}, inputs)
	k.Loop = body[0].(*ir.Loop)
	for i, input := range inputs {
		if input.Type != ir.Pointer {
			k.Scalars = append(k.Scalars, Argument{input, params[i], len(k.Scalars)})
			continue
		}
		if viewAt(input) < 0 {
			k.Views = append(k.Views, ir.View{Base: input, Lo: b.Int(0), Hi: b.Int(0), Elem: ir.Uint8})
		}
		k.Pointers = append(k.Pointers, Argument{input, params[i], viewAt(input)})
	}
	for _, r := range analysis.Reductions(k.Loop) {
		result := Result{Reduction: r, Word: k.Words}
		if k.Words++; r.Op == ir.OpAssign && !r.Follower {
			result.HitWord = k.Words
			k.Words++
		}
		k.Results = append(k.Results, result)
	}
	k.WriteOnly = writeOnly(analysis.NestOf(b, k.Loop))
	return k
}

func writeOnly(nest *analysis.Nest) map[ir.Stmt]bool {
	stores := map[ir.Stmt]bool{}
	for _, a := range nest.Accesses {
		if store, ok := a.Stmt.(*ir.Store); ok && a.Base != nil && !nest.PrivateTo(a, nest.Loop) {
			// An element that a plain loop writes again and again belongs in the cache.
			repeated := slices.ContainsFunc(a.Loops, func(loop *ir.Loop) bool { return !a.Addr.Uses(loop.Index) && !loop.Parallel })
			stores[store] = !repeated && !slices.ContainsFunc(nest.Accesses, func(other *analysis.Access) bool {
				return other != a && other.Base == a.Base && other.Type == a.Type
			})
		}
	}
	return stores
}
