// Package pass turns the front end's naive IR into launches. Each file holds one pass, and opens
// with what it does; this one holds their order.
package pass

import (
	"fmt"
	"io"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/diag"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// A unit is the function being compiled.
type unit struct {
	*ir.Builder
	// program is nil for a kernel that is being arranged.
	program *ir.Program
	fn      *ir.Func
	report  *diag.Report
	// changed is set by a tidying pass that did something.
	changed bool
	// reduced is set once shared writes have become updates. Until then a loop's loads must
	// stay next to its stores.
	reduced bool
	// watched is set for WatchConflicts, which needs every par loop kept, and no read that the source does not make.
	watched bool
	notes   []note
}

var passes = []struct {
	name string
	run  func(*unit)
}{
	{"split chains", splitChains},         // before forwarding makes later tests use what earlier ones read
	{"tidy", tidy},                        // everything after needs variables out of memory and bounds out of loops
	{"join rows", joinRows},               // those that tidying has left in tables
	{"library calls", chooseLibraryCalls}, // needs invariant reads out of their loops
	{"recursion", unfoldRecursion},        // as soon as its arguments are plain, because later passes know no routines
	{"few large", separateFewLarge},       // while the loops around the inner ones can still be made plain
	{"own rows", reloadOwnRows},           // before the search for reductions takes a row and its array to be apart
	{"products", splitProducts},           // which the search for reductions would take for assignments
	{"reductions", findReductions},        // before any load is forwarded from a store that others share
	{"races", refuseRaces},                // whatever shared write is not a reduction by now
	{"tidy", tidy},                        // scalar code between loops must be at its simplest to move
	{"copies", copyRecords},               // makes temporaries for the next
	{"fields", splitFields},               // so that each is fused and contracted on its own
	{"zeroing", spareZeroing},             // while the loops are still as they were written
	{"regions", formRegions},              // once shared writes are known, and before there are launches to take apart
	{"fuse", fuse},                        // makes the launches, with the original loops as their fallbacks
	{"tidy", tidy},                        // fused bodies now share their row loads
	{"fuse inner loops", fuseInnerLoops},  // needs those shared loads
	{"contract", contract},                // temporaries now live within one iteration
	{"tidy", tidy},                        // and become values
	{"stencils", fuseStencils},            // for the temporaries that are left
	{"offload", offload},                  // makes launches of what is left on the host
	{"infer", inferParallelLoops},         // before views, which must allow for the loops it finds
	{"transpose", transpose},              // needs to know which loops are lanes
	{"inspect", inspectIndices},           // adds launches, so before they are bound
	{"bind", bind},                        // views, axes and atomics, from the final accesses
	{"reuse", reuse},                      // narrows what the views allow
	{"transfers", planTransfers},          // from the accesses that are left
	{"hoist checks", hoistChecks},         // while every iteration still runs to its end
	{"aggregate", aggregate},              // once the views and updates are settled, which it borrows
	{"guard loops", guardInnerLoops},      // late, because it doubles loops
	{"notes", deliverNotes},
	{"storage", chooseStorage},
	{"place", placeLaunches}, // needs to know which kernels are generated Go
	{"defer", deferResults},  // last, because it lists values
}

// Run compiles each function of p, and stops at the pass that refuses one.
// If dump is not nil, it receives the IR after each pass.
func Run(p *ir.Program, report *diag.Report, dump io.Writer) error {
	for _, fn := range p.Funcs {
		u, refusals := &unit{Builder: p.Builder, program: p, fn: fn, report: report}, len(report.Refusals)
		for _, pass := range passes {
			pass.run(u)
			if len(report.Refusals) > refusals {
				break
			}
			if dump != nil {
				if _, err := fmt.Fprintf(dump, "// after %s\n%s\n", pass.name, fn); err != nil {
					return err
				}
			}
			if err := ir.Verify(fn); err != nil {
				return fmt.Errorf("%s: internal error after pass %q: %w", report.Place(fn.Pos), pass.name, err)
			}
		}
	}
	return report.Err()
}

// tidy repeats the passes that feed one another until none finds more to do.
func tidy(u *unit) {
	for u.changed = true; u.changed; {
		u.changed = false
		promote(u)
		straighten(u)
		forward(u)
		settleParameters(u)
		removeDeadCode(u)
		boundLoops(u)
		chooseTables(u)
		dissolveRowTables(u)
		hoistInvariants(u)
		if !u.changed {
			unroll(u)
		}
	}
}

// launches returns every launch, each before those in its fallback.
func (u *unit) launches() []*ir.Launch {
	return slices.Collect(ir.Find[*ir.Launch](u.fn.Body...))
}

// outermostParallel returns the parallel loops in block that no other encloses.
func outermostParallel(block ir.Block) []*ir.Loop {
	var loops []*ir.Loop
	for _, s := range block {
		if loop, ok := s.(*ir.Loop); ok && loop.Parallel {
			loops = append(loops, loop)
			continue
		}
		for _, nested := range s.Blocks() {
			loops = append(loops, outermostParallel(*nested)...)
		}
	}
	return loops
}

func isParallel(loop *ir.Loop) bool { return loop.Parallel }

func (u *unit) cloneLoop(loop *ir.Loop) *ir.Loop {
	return u.Clone(ir.Block{loop}, ir.Substitution{})[0].(*ir.Loop)
}

// serialClone returns a copy of loop that runs in plain Go's order.
func (u *unit) serialClone(loop *ir.Loop) *ir.Loop {
	clone := u.cloneLoop(loop)
	for inner := range ir.Find[*ir.Loop](clone) {
		inner.Parallel = false
	}
	return clone
}

func (u *unit) newVar(t *ir.Type, name string) *ir.Var {
	return &ir.Var{ID: u.NextID(), Type: t, Name: name}
}

// read returns a statement that reads place, and its result.
func (u *unit) read(place ir.Place, t *ir.Type) (ir.Stmt, *ir.Value) {
	result := u.Result(t)
	if place.Var != nil {
		return &ir.Get{Result: result, Var: place.Var}, result
	}
	return &ir.Load{Result: result, Addr: place.Addr}, result
}

// substitute applies s to the operands of stmts, in place.
func (u *unit) substitute(s ir.Substitution, stmts ...ir.Stmt) {
	for stmt := range ir.Walk(stmts...) {
		for _, operand := range stmt.Operands() {
			*operand = u.Substitute(*operand, s)
		}
	}
}

// dependsOn reports whether s uses a value that the statements of scope define.
func dependsOn(s ir.Stmt, scope *ir.Scope) bool {
	for stmt := range ir.Walk(s) {
		for _, operand := range stmt.Operands() {
			if scope.Varies(*operand) {
				return true
			}
		}
	}
	return false
}
