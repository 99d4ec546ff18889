package pass

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// facts are what forward knows at one point: the contents of places, and the conditions that hold.
type facts struct {
	vars map[*ir.Var]*ir.Value
	// cells holds the contents of each address, under the allocation that it is in or else under nil.
	cells  map[*ir.Value]map[*ir.Value]*ir.Value
	truths map[*ir.Value]bool
	undo   []func()
}

func newFacts() *facts {
	return &facts{vars: map[*ir.Var]*ir.Value{}, cells: map[*ir.Value]map[*ir.Value]*ir.Value{}, truths: map[*ir.Value]bool{}}
}

// scoped runs visit, and then puts the facts back as they were.
func (k *facts) scoped(visit func()) {
	mark := len(k.undo)
	visit()
	for _, undo := range slices.Backward(k.undo[mark:]) {
		undo()
	}
	k.undo = k.undo[:mark]
}

// revise changes one of k's maps until the end of the scope.
func revise[K, V comparable](k *facts, m map[K]V, key K, value V) {
	if old := m[key]; old != value {
		k.undo = append(k.undo, func() { setOrDelete(m, key, old) })
		setOrDelete(m, key, value)
	}
}

func setOrDelete[K, V comparable](m map[K]V, key K, value V) {
	if value == *new(V) {
		delete(m, key)
	} else {
		m[key] = value
	}
}

func allocationOf(addr *ir.Value) *ir.Value {
	if root := addr.Root(); root.Op == ir.OpFresh {
		return root
	}
	return nil
}

// at returns what place holds, or nil.
func (k *facts) at(place ir.Place) *ir.Value {
	if place.Var != nil {
		return k.vars[place.Var]
	}
	return k.cells[allocationOf(place.Addr)][place.Addr]
}

// hold records that place holds v, which is nil if that is unknown.
func (k *facts) hold(place ir.Place, v *ir.Value) {
	if place.Var != nil {
		revise(k, k.vars, place.Var, v)
		return
	}
	owner := allocationOf(place.Addr)
	if k.cells[owner] == nil {
		k.cells[owner] = map[*ir.Value]*ir.Value{}
	}
	revise(k, k.cells[owner], place.Addr, v)
}

func (k *facts) forget(e *analysis.Effects) {
	for v := range e.Sets {
		revise(k, k.vars, v, nil)
	}
	forgetIn := func(cells map[*ir.Value]*ir.Value) {
		for addr, v := range cells {
			if e.Clobbers(analysis.Cell{Addr: addr, Type: v.Type}) {
				revise(k, cells, addr, nil)
			}
		}
	}
	// A store to one allocation leaves the others alone.
	owners := map[*ir.Value]bool{}
	for _, store := range e.Stores {
		owners[allocationOf(store.Addr)] = true
	}
	if e.Opaque || owners[nil] {
		for _, cells := range k.cells {
			forgetIn(cells)
		}
	} else if len(owners) > 0 {
		owners[nil] = true
		for owner := range owners {
			forgetIn(k.cells[owner])
		}
	}
}

func (k *facts) assume(cond *ir.Value) {
	for _, c := range cond.Conjuncts() {
		revise(k, k.truths, c, true)
	}
}
