package emit

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
	"github.com/sinter-go/sinter/internal/compiler/technique"
)

// A Kernel is a launch's loop on its own, with the order in which its arguments and results travel.
type Kernel struct {
	Launch *ir.Launch
	// Loop is a copy that uses a parameter for each value that the host computes.
	Loop     *ir.Loop
	Contract bool
	Off      technique.Set
	// Bounds, if set, stand for the start and end of the task's box along each axis, in a Loop that has no axes of its own.
	Bounds [][2]*ir.Value
	// Scalars travel as words, after those of the Results, and Pointers as the bases of views.
	Scalars, Pointers []Argument
	// Of all the Slots, the first Words are results and the first Deferred may still be on the device.
	Words, Deferred, Slots int
	// Derived are parameters that the kernel computes from others before it starts, so that the host need not wait for those.
	Derived []Argument
	// Views extends the launch's with an empty one for each pointer that is only passed along.
	Views   []ir.View
	Results []Result
	// Accumulators are the views that threads may update private copies of.
	Accumulators []Accumulator
	// Lookups counts the loads that a point makes through each pointer whose array may be on other GPUs.
	Lookups map[*ir.Value]int
	// WriteOnly holds the stores to arrays that the kernel is given and touches nowhere else.
	WriteOnly map[ir.Stmt]bool
	// Read holds the numbers of the views whose elements it reads.
	Read map[int]bool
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
func KernelOf(p *ir.Program, fn *ir.Func, launch *ir.Launch) *Kernel {
	b := p.Builder
	k := &Kernel{Launch: launch, Contract: fn.Contract, Off: fn.Off, Views: slices.Clone(launch.Views)}
	viewAt := func(p *ir.Value) int {
		return slices.IndexFunc(k.Views, func(v ir.View) bool { return v.Base == p })
	}
	inputs := ir.ScopeOf(launch.Loop()).Inputs(func(p *ir.Value) bool { return viewAt(p) >= 0 })
	body, params := b.Detach(ir.Block{launch.Loop()}, inputs)
	k.Loop = body[0].(*ir.Loop)
	for _, r := range analysis.Reductions(k.Loop) {
		result := Result{Reduction: r, Word: k.Words}
		if k.Words++; r.HasHit() {
			result.HitWord = k.Words
			k.Words++
		}
		k.Results = append(k.Results, result)
	}
	var scalars []Argument
	for i, input := range inputs {
		if input.Type != ir.Pointer {
			scalars = append(scalars, Argument{Value: input, Param: params[i]})
			continue
		}
		if viewAt(input) < 0 {
			size := b.Int(0)
			if input.Op == ir.OpText {
				size = b.Int(int64(len(input.Name)))
			}
			k.Views = append(k.Views, ir.View{Base: input, Lo: b.Int(0), Hi: size, Len: size, Overwritten: b.Int(0), Elem: ir.Uint8})
		}
		k.Pointers = append(k.Pointers, Argument{input, params[i], viewAt(input)})
	}
	k.layOutScalars(b, scalars)
	nest := analysis.NestOf(b, k.Loop)
	k.WriteOnly, k.Accumulators, k.Lookups = writeOnly(nest), k.accumulators(nest), k.lookups(nest)
	k.Read = map[int]bool{}
	for _, a := range nest.Accesses {
		if _, reads := ir.Reads(a.Stmt); reads && a.Base != nil && !analysis.InHeader(a.Addr) {
			k.Read[k.viewThrough(nest, a)] = true
		}
	}
	return k
}

// Name joins those of the user's functions that hold k's loops into an identifier, for profilers to show.
func (k *Kernel) Name() string {
	const mostFunctions = 4
	var names []string
	for _, source := range k.Launch.Loop().Sources {
		name, _, _ := strings.Cut(cmp.Or(source.Library, source.Func, "host code"), "[")
		name = strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				return r
			}
			return '_'
		}, name)
		if !slices.Contains(names, name) && len(names) < mostFunctions {
			names = append(names, name)
		}
	}
	return strings.Join(names, "_")
}

// SetLoop gives k another loop that does the same.
func (k *Kernel) SetLoop(b *ir.Builder, loop *ir.Loop) {
	k.Loop, k.WriteOnly = loop, writeOnly(analysis.NestOf(b, loop))
}

// wholeNest takes sub-slices as parts of their arrays. Those that are views have become parameters.
func (k *Kernel) wholeNest(b *ir.Builder) *analysis.Nest {
	whole := *k.Loop
	whole.Whole = true
	return analysis.NestOf(b, &whole)
}

// IsReadOnly reports whether addr is an element of a flat array that the kernel is given, and that no view of it writes.
func (k *Kernel) IsReadOnly(addr *ir.Value) bool {
	at := slices.IndexFunc(k.Pointers, func(arg Argument) bool { return arg.Param == addr.Root() })
	return at >= 0 && !k.Launch.Untraced && k.Launch.Ordered == "" && !slices.ContainsFunc(k.Views, func(v ir.View) bool {
		own := k.Views[k.Pointers[at].Slot]
		return v.Written && (v.Base == own.Base || v.Class != 0 && v.Class == own.Class)
	})
}

// ViewOf returns the number of the launch's plain view that an access of the kernel goes through, or -1.
func (k *Kernel) ViewOf(a *analysis.Access) int { return k.viewThrough(nil, a) }

// viewThrough finds the other views too, given the access's nest.
func (k *Kernel) viewThrough(nest *analysis.Nest, a *analysis.Access) int {
	at := slices.IndexFunc(k.Pointers, func(arg Argument) bool { return arg.Param == a.Base })
	return slices.IndexFunc(k.Launch.Views, func(v ir.View) bool {
		if at < 0 || v.Base != k.Pointers[at].Value || nest == nil && !v.IsPlain() {
			return false
		}
		v.Base = a.Base
		return nest.GoesThrough(a, v)
	})
}

// IsDeferred reports whether the host's value v may still be on the device.
func (k *Kernel) IsDeferred(v *ir.Value) bool { return slices.Contains(k.Launch.Deferred, v) }

func (k *Kernel) layOutScalars(b *ir.Builder, inputs []Argument) {
	params := ir.Substitution{}
	for _, input := range inputs {
		if k.derives(input.Value) {
			k.Derived = append(k.Derived, input)
		} else {
			k.Scalars, params[input.Value] = append(k.Scalars, input), input.Param
		}
	}
	for _, derived := range k.Derived {
		derived.Value.Visit(map[*ir.Value]bool{}, func(v *ir.Value) bool {
			if len(v.Args) > 0 && v.Contains(k.IsDeferred) && params[v] == nil {
				return true
			}
			if !v.IsConst() && params[v] == nil {
				params[v] = b.Result(v.Type)
				k.Scalars = append(k.Scalars, Argument{Value: v, Param: params[v]})
			}
			return false
		})
	}
	for i := range k.Derived {
		k.Derived[i].Value = b.Substitute(k.Derived[i].Value, params)
	}
	k.Slots = k.Words
	for _, deferred := range []bool{true, false} {
		k.Deferred = k.Slots
		for i := range k.Scalars {
			if k.IsDeferred(k.Scalars[i].Value) == deferred {
				k.Scalars[i].Slot = k.Slots
				k.Slots++
			}
		}
	}
}

// derives reports whether the kernel computes v itself. Only floats qualify: the host's guards may
// rest on its own value of anything else. Library functions stay with Go's library.
func (k *Kernel) derives(v *ir.Value) bool {
	return v.Type.IsFloat() && len(v.Args) > 0 && v.Contains(k.IsDeferred) && !v.Contains(func(part *ir.Value) bool {
		return part.Type == ir.Pointer || part.IsLibraryCall() && part.Contains(k.IsDeferred)
	})
}

// OnHost returns the host's form of v, which must not vary in the kernel.
func (k *Kernel) OnHost(b *ir.Builder, v *ir.Value) *ir.Value {
	values := ir.Substitution{}
	for _, arg := range slices.Concat(k.Scalars, k.Pointers) {
		values[arg.Param] = arg.Value
	}
	for _, arg := range k.Derived {
		values[arg.Param] = b.Substitute(arg.Value, values)
	}
	return b.Substitute(v, values)
}

func writeOnly(nest *analysis.Nest) map[ir.Stmt]bool {
	stores := map[ir.Stmt]bool{}
	for _, a := range nest.Accesses {
		if store, ok := a.Stmt.(*ir.Store); ok && a.Base != nil && !nest.PrivateTo(a, nest.Loop) {
			// An element that a plain loop writes again and again belongs in the cache.
			repeated := slices.ContainsFunc(a.Loops, func(loop *ir.Loop) bool { return !a.Addr.Uses(loop.Index) && !loop.Parallel && !loop.Scaffold })
			stores[store] = !repeated && !slices.ContainsFunc(nest.Accesses, func(other *analysis.Access) bool {
				// Copies of one store share its elements out.
				copied, _ := other.Stmt.(*ir.Store)
				return other.Base == a.Base && other.Type == a.Type && (copied == nil || copied.Pos != store.Pos || other.Addr.Op != ir.OpIndex && other != a)
			})
		}
	}
	return stores
}
