package analysis

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// guessedTrips stands in for a trip count that comes from the data.
const guessedTrips = 16

// elementaryOperations is about how many Exp, Log and the like become.
const elementaryOperations = 30

// Cost estimates, as a float64 that does not vary in the nest, the scalar operations in one run of
// block. irregular reports that it had to guess a trip count.
func (n *Nest) Cost(block ir.Block) (cost *ir.Value, irregular bool) {
	m := costModel{Nest: n, counted: map[*ir.Value]bool{}}
	return m.block(block), m.irregular
}

type costModel struct {
	*Nest
	counted   map[*ir.Value]bool
	irregular bool
}

func (m *costModel) block(block ir.Block) *ir.Value {
	fixed, loops := 1, m.b.Float(ir.Float64, 0)
	for _, s := range block {
		fixed += m.own(s)
		for _, nested := range s.Blocks() {
			cost := m.block(*nested)
			if loop, ok := s.(*ir.Loop); ok {
				trips := m.trips(loop)
				if trips == nil {
					trips, m.irregular = m.b.Float(ir.Float64, guessedTrips), true
				}
				cost = m.b.Mul(cost, trips)
			}
			loops = m.b.Add(loops, cost)
		}
	}
	return m.b.Add(loops, m.b.Float(ir.Float64, float64(fixed)))
}

// trips returns, as a float64, the most iterations that loop makes, or nil if that varies in the nest.
func (n *Nest) trips(loop *ir.Loop) *ir.Value {
	if loop.Hi == nil {
		return nil
	}
	span := PolyOf(n.b, loop.Hi).Minus(PolyOf(n.b, loop.Lo))
	if span.Any(n.Varies) {
		return nil
	}
	trips := n.b.Mul(n.b.Convert(ir.Float64, span.Value(n.b)), n.b.Float(ir.Float64, 1/float64(loop.Step)))
	return n.b.Binary(ir.OpMax, trips, n.b.Float(ir.Float64, 1))
}

// access weighs a load or a store. One at an index from the data takes a lane at a time,
// and one at the end of a chain of those often waits for memory.
func (m *costModel) access(addr *ir.Value) int {
	const inRow, gathered, chained = 2, 4, 60
	followsLoad := func(addr *ir.Value, where func(from *ir.Value) bool) bool {
		return addr.Contains(func(v *ir.Value) bool {
			load, ok := m.Defs[v].(*ir.Load)
			return ok && !InHeader(load.Addr) && where(load.Addr)
		})
	}
	isGathered := func(addr *ir.Value) bool { return followsLoad(addr, func(*ir.Value) bool { return true }) }
	if followsLoad(addr, isGathered) {
		return chained
	} else if isGathered(addr) {
		return gathered
	}
	return inRow
}

// own weighs a statement and the operations that it is the first to need.
func (m *costModel) own(s ir.Stmt) int {
	weight := 0
	switch s := s.(type) {
	case *ir.Check:
		return 0
	case *ir.Load:
		weight = m.access(s.Addr)
	case *ir.Store:
		weight = m.access(s.Addr)
	case *ir.Atomic:
		weight = 100
	case *ir.Update:
		weight = 1
		if s.Atomic {
			weight = 100
		}
	}
	for _, operand := range s.Operands() {
		(*operand).Visit(m.counted, func(v *ir.Value) bool {
			switch {
			case len(v.Args) == 0 || !m.Varies(v):
				return false
			case v.IsElementary():
				weight += elementaryOperations
			case v.IsLibraryCall():
				weight += 150
			case v.Op == ir.OpDiv || v.Op == ir.OpRem || v.Name == "Sqrt":
				weight += 8
			case !v.Op.IsAddress():
				weight++
			}
			return true
		})
	}
	return weight
}

// Work counts the float operations and the accesses to memory in one iteration of an innermost loop.
func Work(loop *ir.Loop) (operations, accesses int) {
	scope, seen := ir.ScopeOf(loop), map[*ir.Value]bool{}
	for s := range ir.Walk(loop.Body...) {
		read, _ := ir.Reads(s)
		if written, _ := ir.Writes(s); read.Addr != nil || written.Addr != nil {
			accesses++
		}
		for _, operand := range s.Operands() {
			(*operand).Visit(seen, func(v *ir.Value) bool {
				if v.IsElementary() && scope.Varies(v) {
					operations += elementaryOperations
				} else if v.Type.IsFloat() && len(v.Args) > 0 && scope.Varies(v) {
					operations++
				}
				return true
			})
		}
	}
	return operations, accesses
}

// IsLightWalk reports whether s is a short body that mostly loads, such as a row of a sparse matrix.
// Gathering for one costs more than vector arithmetic saves.
func IsLightWalk(s *ir.Loop) bool {
	const maxSize = 12
	operations, accesses := Work(s)
	return s.Hi != nil && s.Step == 1 && !s.Inclusive && len(ir.Exits(s)) == 0 && !ir.Has[*ir.Loop](s.Body...) &&
		ir.Size(s) <= maxSize && accesses > 0 && operations <= accesses
}

// GathersLittle reports whether s uses elements at indices that it loads, and computes little with them.
func GathersLittle(s *ir.Loop) bool {
	operations, accesses := Work(s)
	body := ir.ScopeOf(s.Body...)
	return operations <= accesses && !ir.Has[*ir.Loop](s.Body...) && ir.Any(func(stmt ir.Stmt) bool {
		read, _ := ir.Reads(stmt)
		written, _ := ir.Writes(stmt)
		return read.Addr != nil && body.Varies(read.Addr) || written.Addr != nil && body.Varies(written.Addr)
	}, s)
}

// Share estimates which part of the work in outer is done in the loops parts, taking every unknown trip count to be the same.
func Share(outer *ir.Loop, parts []*ir.Loop) float64 {
	var total, inside float64
	var add func(block ir.Block, times float64, counts bool)
	add = func(block ir.Block, times float64, counts bool) {
		for _, s := range block {
			if total += times; counts {
				inside += times
			}
			switch s := s.(type) {
			case *ir.Loop:
				trips := float64(guessedTrips)
				if s.Hi != nil && s.Hi.IsConst() && s.Lo.IsConst() {
					trips = max(1, float64(s.Hi.Int()-s.Lo.Int())/float64(s.Step))
				}
				add(s.Body, times*trips, counts || slices.Contains(parts, s))
			case *ir.If:
				if add(s.Then, times, counts); !s.Guard {
					add(s.Else, times, counts)
				}
			case *ir.Labeled:
				add(s.Body, times, counts)
			}
		}
	}
	add(ir.Block{outer}, 1, false)
	return inside / total
}
