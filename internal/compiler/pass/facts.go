package pass

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// facts are what forward knows at one point: the contents of places, and the conditions that hold.
type facts struct {
	vars   map[*ir.Var]*ir.Value
	cells  map[region]map[*ir.Value]*ir.Value
	truths map[*ir.Value]bool
	undo   []func()
}

func newFacts() *facts {
	return &facts{vars: map[*ir.Var]*ir.Value{}, cells: map[region]map[*ir.Value]*ir.Value{}, truths: map[*ir.Value]bool{}}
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

// A region is the scalars of one type in one allocation, or anywhere if that is nil.
// Memory is filed by region so that a store need not look at all of it.
type region struct {
	allocation *ir.Value
	scalar     *ir.Type
}

func regionOf(addr *ir.Value, t *ir.Type) region {
	if root := addr.Root(); root.Op == ir.OpFresh {
		return region{root, t}
	}
	return region{nil, t}
}

// at returns what place holds, or nil.
func (k *facts) at(place ir.Place, t *ir.Type) *ir.Value {
	if place.Var != nil {
		return k.vars[place.Var]
	}
	return k.cells[regionOf(place.Addr, t)][place.Addr]
}

// hold records that place holds v. For a variable, nil stands for unknown.
func (k *facts) hold(place ir.Place, v *ir.Value) {
	if place.Var != nil {
		revise(k, k.vars, place.Var, v)
		return
	}
	in := regionOf(place.Addr, v.Type)
	if k.cells[in] == nil {
		k.cells[in] = map[*ir.Value]*ir.Value{}
	}
	revise(k, k.cells[in], place.Addr, v)
}

func (k *facts) forget(e *analysis.Effects) {
	for v := range e.Sets {
		revise(k, k.vars, v, nil)
	}
	if e.Reenters {
		for v := range k.vars {
			revise(k, k.vars, v, nil)
		}
	}
	touched, anywhere := map[region]bool{}, map[*ir.Type]bool{}
	for _, store := range e.Stores {
		in := regionOf(store.Addr, store.Type)
		if touched[in], touched[region{nil, store.Type}] = true, true; in.allocation == nil {
			anywhere[store.Type] = true
		}
	}
	if e.Opaque || len(anywhere) > 0 {
		for in := range k.cells {
			if e.Opaque || anywhere[in.scalar] {
				touched[in] = true
			}
		}
	}
	for in := range touched {
		for addr := range k.cells[in] {
			if e.Clobbers(analysis.Cell{Addr: addr, Type: in.scalar}) {
				revise(k, k.cells[in], addr, nil)
			}
		}
	}
}

func (k *facts) assume(cond *ir.Value) {
	for _, c := range cond.Conjuncts() {
		revise(k, k.truths, c, true)
	}
}
