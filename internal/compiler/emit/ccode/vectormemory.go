package ccode

import (
	"fmt"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// A lazyLoad makes a load when its result is first wanted, in the form that is wanted. Either may be nil.
type lazyLoad struct {
	vector func() pack
	lane   func(l int) string
}

// storedType is what memory holds for a t.
func (v *vectoriser) storedType(t *ir.Type) *ir.Type {
	if t == ir.Bool {
		return ir.Int8
	}
	return v.laneType(t)
}

func (v *vectoriser) load(s step) {
	first := v.accessOf(s[0])
	if !v.varying(first.result) {
		v.printer.block(ir.Block(s))
		return
	}
	for _, c := range v.clusters(s) {
		for i, a := range c.members {
			lazy := lazyLoad{lane: func(l int) string { return memory(a.t, v.laneAddress(a, l, a.offset)) }}
			switch {
			case a.isConsecutive() && a.t != ir.Pointer && !v.varying(a.when):
				lazy.vector = func() pack { return v.loadConsecutive(a) }
			case c.piece > 0:
				lazy.vector = func() pack {
					if c.dense && a.stride > 0 {
						v.prefetchRow(a)
					}
					return v.loadShuffled(c, i)
				}
			default:
				v.noteScattered(a)
				v.byLane[a.result] = true
				lazy.vector = func() pack { return v.fromLanes(a.t, func(l int) string { return v.lane(a.result, l) }) }
			}
			v.work.accesses++
			v.unread[a.result], v.pending = lazy, append(v.pending, a.result)
			// Reading one lane of an integer again is cheaper than taking it out of the vector.
			v.rereadable[a.result] = a.t.IsInteger() && !v.isMasked() && !v.byLane[a.result] && !v.effects.Clobbers(analysis.Cell{Addr: a.addr, Type: a.t})
		}
	}
}

// settle makes the loads that are still pending. Those that nothing goes on to use are dropped again.
func (v *vectoriser) settle() {
	for _, leaf := range v.pending {
		if v.byLane[leaf] {
			for l := range v.width {
				v.lane(leaf, l)
			}
		}
		if !v.byLane[leaf] || leaf.Type.IsFloat() {
			v.vector(leaf)
		}
	}
	for _, leaf := range v.pending {
		if v.rereadable[leaf] {
			v.unread[leaf] = lazyLoad{lane: v.unread[leaf].lane}
		} else {
			delete(v.unread, leaf)
		}
	}
	v.pending = nil
}

// laneAddress spells the address some bytes from one lane's anchor. An idle lane gets one that holds zeros.
func (v *vectoriser) laneAddress(a *access, l int, bytes int64) string {
	address := offset(v.lane(a.anchor, l), bytes)
	if a.even {
		address = offset(v.lane(a.anchor, 0), bytes+int64(l)*a.stride)
	}
	if a.when != nil {
		address = fmt.Sprintf("(%s ? %s : (ptr)idle_lane)", v.lane(a.when, l), address)
	}
	if a.result != nil && v.isMasked() && !v.rereadable[a.result] {
		address = fmt.Sprintf("(%s >> %d & 1 ? %s : (ptr)idle_lane)", v.activeBits(), l, address)
	}
	return address
}

// activeBits returns the bits of the mask.
func (v *vectoriser) activeBits() string {
	if v.maskLeaves[v.mask.parts[0]] == nil {
		v.maskLeaves[v.mask.parts[0]] = v.Result(ir.Uint64)
	}
	leaf := v.maskLeaves[v.mask.parts[0]]
	if name := v.Lookup(leaf, emit.Scalar); name != "" {
		return name
	}
	return v.Bind(leaf, emit.Scalar, v.bits(v.mask))
}

func (v *vectoriser) loadConsecutive(a *access) pack {
	stored, address := v.storedType(a.t), v.lane(a.addr, 0)
	v.prefetchRow(a)
	var p pack
	if v.isMasked() && !a.own {
		mask := v.resize(v.mask, signed(stored.Size))
		p = v.spell(stored, func(i int) string {
			return v.maskedLoad(stored, offset(address, int64(i)*v.used(stored)), mask.parts[i])
		})
	} else {
		p = v.spell(stored, func(i int) string { return v.loadPart(stored, offset(address, int64(i)*v.used(stored))) })
	}
	loaded := v.compute(stored, func(i int) string {
		if a.when != nil {
			return fmt.Sprintf("%[1]s ? (%[2]s)%[3]s : (%[2]s){0}", v.value(a.when), v.partType(stored), p.parts[i])
		}
		return p.parts[i]
	})
	if a.t == ir.Bool {
		return v.compute(stored, func(i int) string { return "-" + loaded.parts[i] })
	}
	return loaded
}

func (v *vectoriser) store(s step) {
	first := v.accessOf(s[0])
	switch {
	case !v.hasVaryingOperand(s[0]):
		v.settle()
		v.stmt(s[0], nil)
	case first.isConsecutive():
		v.storeConsecutive(first)
	default:
		for _, c := range v.clusters(s) {
			if c.piece > 0 {
				v.storeShuffled(c)
			} else {
				v.scatter(c.members[0])
			}
		}
	}
	v.work.accesses += len(s)
}

func (v *vectoriser) scatter(a *access) {
	v.noteScattered(a)
	// Arithmetic still happens once, on vectors.
	for l := range v.width {
		v.lane(a.value, l)
		v.lane(a.anchor, l)
	}
	v.settle()
	v.eachActiveLane(func(l int) { v.Line("%s = %s;", memory(a.t, v.laneAddress(a, l, a.offset)), v.lane(a.value, l)) })
}

func (v *vectoriser) storeConsecutive(a *access) {
	stored, address, value := v.storedType(a.t), v.lane(a.addr, 0), v.vector(a.value)
	if a.t == ir.Bool {
		mask := v.resize(value, stored)
		value = v.compute(stored, func(i int) string { return "-" + mask.parts[i] })
	}
	v.settle()
	v.work.operations[stored.Size]++
	bytes := v.used(stored)
	switch {
	case v.storing.t != nil:
		v.storePack(address, v.blend(v.storing, value, v.reload(stored, address)))
	case v.isMasked() && a.own:
		v.storePack(address, v.blend(v.mask, value, v.reload(stored, address)))
	case v.isMasked():
		for i, mask := range v.resize(v.mask, signed(stored.Size)).parts {
			at := offset(address, int64(i)*bytes)
			// Some processors are slow at masked stores, and a condition often holds for a whole vector.
			v.Braces(fmt.Sprintf("if (%s == %s)", v.signs(signed(stored.Size), mask), allBits(v.perPart(stored))), func() { v.storePart(stored, at, value.parts[i]) })
			v.Else(func() { v.Line("%s;", v.maskedStore(stored, at, mask, value.parts[i])) })
		}
	case v.mayStream(a.Stmt) && bytes >= minRegister:
		v.report.Streams = true
		v.Braces(fmt.Sprintf("if (RARELY(%s) && (u64)%s %% %d == 0)", v.streams, address, bytes), func() {
			for i, part := range value.parts {
				v.Line("%s;", streamingStore(bytes, offset(address, int64(i)*bytes), part))
			}
		})
		v.Else(func() { v.storePack(address, value) })
	default:
		v.prefetchStored(a, address)
		v.storePack(address, value)
	}
}
