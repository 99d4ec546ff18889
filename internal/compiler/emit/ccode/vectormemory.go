package ccode

import (
	"fmt"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// consecutive reports whether the lanes' addresses are of adjacent elements of type t.
func (v *vectoriser) consecutive(addr *ir.Value, t *ir.Type) bool {
	stride, ok := v.lanes.Stride(addr)
	return ok && stride == t.Size
}

// storedType is what memory holds for a t.
func (v *vectoriser) storedType(t *ir.Type) *ir.Type {
	if t == ir.Bool {
		return ir.Int8
	}
	return v.laneType(t)
}

func (v *vectoriser) vectorAt(t *ir.Type, address string) string {
	return "*(" + v.vectorType(t) + "u *)" + address
}

func (v *vectoriser) load(s *ir.Load) {
	t := s.Result.Type
	if stored := v.storedType(t); s.When == nil && t != ir.Pointer && v.consecutive(s.Addr, t) {
		source := v.vectorAt(stored, v.lane(s.Addr, 0))
		if v.prefetching {
			v.Line("__builtin_prefetch(%s + %d);", v.lane(s.Addr, 0), prefetchDistance)
		}
		if v.mask != "" {
			source = v.maskedLoad(stored, v.lane(s.Addr, 0))
		}
		if source != "" {
			if t == ir.Bool {
				source = "-" + v.resize(source, stored, v.laneType(t))
			}
			v.Bind(s.Result, vector, v.define(v.vectorType(t), source))
			if t.IsInteger() && v.mask == "" && !v.effects.Clobbers(analysis.Cell{Addr: s.Addr, Type: t}) {
				v.rereadable[s.Result] = s.Addr
			}
			return
		}
	}
	active := ""
	if v.mask != "" {
		active = v.bits(v.mask)
	}
	v.bindLanes(s.Result, func(l int) string {
		address := v.lane(s.Addr, l)
		if s.When != nil {
			address = fmt.Sprintf("(%s ? %s : (ptr)&idle_lane)", v.lane(s.When, l), address)
		}
		if active != "" {
			address = fmt.Sprintf("(%s & %d ? %s : (ptr)&idle_lane)", active, 1<<l, address)
		}
		return memory(t, address)
	})
}

func (v *vectoriser) store(s *ir.Store) {
	t := s.Value.Type
	byLane := func() {
		v.eachActiveLane(func(l int) { v.Line("%s = %s;", memory(t, v.lane(s.Addr, l)), v.lane(s.Value, l)) })
	}
	if !v.consecutive(s.Addr, t) {
		// Arithmetic still happens once, on vectors.
		v.lane(s.Value, 0)
		byLane()
		return
	}
	stored, address, value := v.storedType(t), v.lane(s.Addr, 0), v.vector(s.Value)
	if t == ir.Bool {
		value = v.define(v.vectorType(stored), v.resize("-"+value, v.laneType(t), stored))
	}
	whole := func() { v.Line("%s = %s;", v.vectorAt(stored, address), value) }
	if v.mask == "" && v.streams && v.kernel.WriteOnly[s] && stored.Size*int64(v.width) == v.set.Bytes {
		v.Line("%s;", v.streamingStore(stored, address, value))
		return
	} else if v.mask == "" {
		whole()
		return
	}
	// Some processors are slow at masked stores, and a condition often holds for a whole vector.
	v.Braces(fmt.Sprintf("if (%s == %d)", v.bits(v.mask), 1<<v.width-1), whole)
	v.Else(func() {
		if text := v.maskedStore(stored, address, value); text != "" {
			v.Line("%s;", text)
		} else {
			byLane()
		}
	})
}
