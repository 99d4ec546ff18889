package pass

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
	"github.com/sinter-go/sinter/internal/compiler/technique"
)

// leastStepsToCopy is how many passes over a slice of structs pay for copying it there and back.
const leastStepsToCopy = 32

// copyRecords lets a long host loop work on a temporary copy of a slice of structs that its lanes walk along, which splitFields then splits.
//
//	for steps { par i { store p[i].0, ... } }    =>    if steps >= 32 { t = copy of p; for steps { par i { store t[i].0, ... } }; p[i].0 = t[i].0 } else { the original }
func copyRecords(u *unit) {
	if !u.fn.Off.Has(technique.Layout) && !u.fn.Recovers {
		u.copyInBlock(u.fn.Body)
	}
}

func (u *unit) copyInBlock(block ir.Block) {
	for i, s := range block {
		if loop, ok := s.(*ir.Loop); ok {
			if loop.Parallel {
				continue
			} else if versions := u.withCopies(loop); versions != nil {
				block[i] = versions
				continue
			}
		}
		for _, nested := range s.Blocks() {
			u.copyInBlock(*nested)
		}
	}
}

// A record is a slice of structs that a host loop is given.
type record struct {
	base, count *ir.Value
	elem        *ir.Type
	// used and written have an access for each such field.
	used, written []*analysis.Access
}

// withCopies returns a choice between loop and one that works on copies, or nil.
func (u *unit) withCopies(loop *ir.Loop) ir.Stmt {
	if loop.Hi == nil || loop.Step != 1 || !ir.HasParallel(loop) || ir.Has[*ir.Go](loop) || ir.Has[*ir.Atomic](loop) || len(ir.Exits(loop)) > 0 || ir.Size(loop) > maxFusedSize {
		return nil
	}
	long := u.All(u.Binary(ir.OpLt, loop.Lo, loop.Hi), u.atMost(u.Int(leastStepsToCopy), u.Sub(loop.Hi, loop.Lo)))
	nest, records := analysis.NestOf(u.Builder, loop), map[*ir.Value]*record{}
	var before, after ir.Block
	copies := map[*ir.Value]*ir.Alloc{}
	for _, a := range nest.Accesses {
		if base := a.Addr.Root(); records[base] == nil && len(base.Args) == 0 && base.Op == ir.OpResult && !nest.Varies(base) {
			records[base] = &record{base: base}
			if r := records[base]; u.describeRecord(r, nest) && u.paysToCopy(r, nest) {
				made := &ir.Alloc{Result: u.Leaf(ir.OpFresh, ir.Pointer, "a copy of the slice"), Elem: r.elem, Count: r.count, Pos: ir.PositionOf(a.Stmt)}
				copies[base], long = made, u.All(long, u.NotNil(base))
				before = append(before, made, u.copyFields(r, r.used, made.Result, base, loop))
				if len(r.written) > 0 {
					after = append(after, u.copyFields(r, r.written, base, made.Result, loop))
				}
			}
		}
	}
	if len(copies) == 0 || long.IsFalse() {
		return nil
	}
	onCopies := u.cloneLoop(loop)
	for s := range ir.Walk(onCopies) {
		if addr := addressSlot(s); addr != nil && *addr != nil && copies[(*addr).Root()] != nil {
			made := copies[(*addr).Root()]
			element := elementAddress(*addr, made.Elem)
			*addr = u.Substitute(*addr, ir.Substitution{element: u.elementOf(made, element.Args[1])})
		}
	}
	for _, inner := range outermostParallel(ir.Block{loop}) {
		u.noteAt(inner, "it works on a copy only if the loop at "+u.report.Place(loop.Pos())+" has many iterations to make up for it")
	}
	return &ir.If{Cond: long, Then: slices.Concat(before, ir.Block{onCopies}, after), Else: ir.Block{loop}, Guard: true}
}

// describeRecord reports whether the nest uses fixed fields of r's elements, and cannot reach them in any other way.
func (u *unit) describeRecord(r *record, nest *analysis.Nest) bool {
	used, written := map[*ir.Value]bool{}, map[*ir.Value]bool{}
	for _, a := range nest.Accesses {
		if a.Addr.Root() != r.base {
			continue
		}
		if a.Base == nil {
			return false
		} else if r.elem == nil {
			r.elem, r.count = a.Steps[0].Of, a.Steps[0].Extent
		}
		element, field := u.fieldOf(a.Addr, r.elem)
		if element == nil || element.Args[0] != r.base || element.Args[2] != r.count || nest.Varies(r.count) || r.elem.HasPointers || r.elem.Leaves < 2 {
			return false
		}
		if !used[field] {
			used[field], r.used = true, append(r.used, a)
		}
		// An element that the loop leaves alone may belong to another goroutine, and must not be copied back.
		if a.Write && !written[field] && u.walksWhole(a, r) {
			written[field], r.written = true, append(r.written, a)
		}
	}
	accesses := analysis.Distinct(nest.Accesses)
	return !slices.ContainsFunc(accesses, func(own *analysis.Access) bool {
		if own.Addr.Root() != r.base {
			return false
		}
		_, field := u.fieldOf(own.Addr, r.elem)
		return own.Write && !written[field] || slices.ContainsFunc(accesses, func(other *analysis.Access) bool {
			return other.Addr.Root() != r.base && (own.Write || other.Write) && analysis.MayAlias(own.Cell, other.Cell)
		})
	})
}

// walksWhole reports whether each pass of the host loop makes a at every element of r.
func (u *unit) walksWhole(a *analysis.Access, r *record) bool {
	walk := a.Loops[len(a.Loops)-1]
	return a.Always && len(a.Loops) == 2 && walk.Parallel && walk.Lo.Is(0) && walk.Hi == r.count && elementAddress(a.Addr, r.elem).Args[1] == walk.Index
}

// paysToCopy reports whether the loop's work lies in lanes that walk along r.
func (u *unit) paysToCopy(r *record, nest *analysis.Nest) bool {
	var walks walks
	var lanes []*ir.Loop
	whole := false
	for _, a := range nest.Accesses {
		if a.Addr.Root() != r.base {
			continue
		}
		element, innermost := elementAddress(a.Addr, r.elem), a.Loops[len(a.Loops)-1]
		u.countWalk(&walks, element, a.Loops, nest.Defs)
		if whole = whole || u.walksWhole(a, r); innermost.Parallel && element.Uses(innermost.Index) && !slices.Contains(lanes, innermost) {
			lanes = append(lanes, innermost)
		}
	}
	lanes = slices.DeleteFunc(lanes, func(l *ir.Loop) bool { return !isVectorLoop(l) || ir.Has[*ir.Loop](l.Body...) })
	return whole && len(r.used) <= maxFields && walks.areMostlyOrdered() && analysis.Share(nest.Loop, lanes) > 0.5
}

// copyFields returns a loop that copies the field of each of fields, for every element of r.
func (u *unit) copyFields(r *record, fields []*analysis.Access, to, from *ir.Value, around *ir.Loop) *ir.Loop {
	loop := u.newLoop(u.Int(0), r.count, true, []ir.Source{{Pos: around.Pos(), Library: "a copy that holds each field in an array of its own"}})
	var stores ir.Block
	for _, a := range fields {
		in := func(base *ir.Value) *ir.Value {
			return u.Substitute(a.Addr, ir.Substitution{elementAddress(a.Addr, r.elem): u.Index(r.elem, base, loop.Index, r.count)})
		}
		load, value := u.read(ir.Place{Addr: in(from)}, a.Type)
		loop.Body, stores = append(loop.Body, load), append(stores, &ir.Store{Addr: in(to), Value: value, Pos: ir.PositionOf(a.Stmt)})
	}
	loop.Body = append(loop.Body, stores...)
	return loop
}
