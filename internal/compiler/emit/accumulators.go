package emit

import (
	"math"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// An Accumulator is a view of scalars of one Type that the kernel only updates, atomically and with one Op.
type Accumulator struct {
	Argument
	Op   ir.Op
	Type *ir.Type
}

// maxAccumulatorSlot leaves the top bit of a task's Exclusive for "there is no other thread".
const maxAccumulatorSlot = 62

func (k *Kernel) accumulators(nest *analysis.Nest) []Accumulator {
	var all []Accumulator
	for _, arg := range k.Pointers {
		view := k.Views[arg.Slot]
		a := Accumulator{Argument: arg, Type: view.Elem.SoleScalar()}
		shared := slices.ContainsFunc(k.Views[arg.Slot+1:], func(other ir.View) bool { return other.Base == view.Base })
		ok := view.Written && len(view.Hops) == 0 && !shared && arg.Slot <= maxAccumulatorSlot && !k.Launch.Untraced && !k.Loop.Strands
		for _, access := range nest.Accesses {
			if !ok || access.Base.Root() != arg.Param {
				continue
			}
			update, _ := access.Stmt.(*ir.Update)
			ok = update != nil && update.Atomic && update.Addr.Root() == arg.Param && update.Value.Type == a.Type && (a.Op == ir.OpConst || a.Op == update.Op)
			if ok {
				a.Op = update.Op
			}
		}
		if ok && a.Op != ir.OpConst {
			all = append(all, a)
		}
	}
	return all
}

// ExclusiveBits returns the bits of a task's Exclusive that must be set for an atomic update to be made plainly.
func (k *Kernel) ExclusiveBits(s *ir.Update) uint64 {
	for _, a := range k.Accumulators {
		if s.Addr.Root() == a.Param {
			return 1 << a.Slot
		}
	}
	return math.MaxUint64
}
