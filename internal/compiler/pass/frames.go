package pass

import "github.com/sinter-go/sinter/internal/compiler/ir"

// This file is the part of a machine that moves variables to and from its frames.

// frameMemory is an array of words, and one of pointers with the same indices.
type frameMemory struct {
	*unit
	words, pointers, length *ir.Value
	source                  ir.Source
}

func (f frameMemory) store(at, v *ir.Value) ir.Stmt {
	switch t := v.Type; {
	case t == ir.Pointer:
		return &ir.Store{Addr: f.Index(t, f.pointers, at, f.length), Value: v, Own: true, Pos: f.source.Pos}
	case t == ir.Bool:
		v = f.Select(v, f.Int(1), f.Int(0))
	case t.IsFloat():
		v = f.Bitcast(bitsOf(t), v)
	}
	return &ir.Store{Addr: f.Index(ir.Uint64, f.words, at, f.length), Value: f.Convert(ir.Uint64, v), Own: true, Pos: f.source.Pos}
}

func (f frameMemory) load(at *ir.Value, t *ir.Type) (ir.Stmt, *ir.Value) {
	if t == ir.Pointer {
		return f.read(ir.Place{Addr: f.Index(t, f.pointers, at, f.length)}, t)
	}
	load, word := f.read(ir.Place{Addr: f.Index(ir.Uint64, f.words, at, f.length)}, ir.Uint64)
	switch {
	case t == ir.Bool:
		return load, f.Binary(ir.OpNe, word, f.Zero(ir.Uint64))
	case t.IsFloat():
		return load, f.Bitcast(t, f.Convert(bitsOf(t), word))
	}
	return load, f.Convert(t, word)
}

func bitsOf(float *ir.Type) *ir.Type {
	return map[*ir.Type]*ir.Type{ir.Float32: ir.Uint32, ir.Float64: ir.Uint64}[float]
}

func (f frameMemory) offset(at *ir.Value, words int64) *ir.Value { return f.Add(at, f.Int(words)) }

// save stores v from word at. If v stands for an array, that is at start.
func (f frameMemory) save(at *ir.Value, v *ir.Var, start *ir.Value) ir.Block {
	return f.eachScalar(v, start, at, func(t *ir.Type, place ir.Place, word *ir.Value) ir.Block {
		read, held := f.read(place, t)
		return ir.Block{read, f.store(word, held)}
	})
}

func (f frameMemory) restore(at *ir.Value, v *ir.Var, start *ir.Value) ir.Block {
	return f.eachScalar(v, start, at, func(t *ir.Type, place ir.Place, word *ir.Value) ir.Block {
		load, held := f.load(word, t)
		return ir.Block{load, assign(place, held)}
	})
}

func assign(place ir.Place, v *ir.Value) ir.Stmt {
	if place.Var != nil {
		return &ir.Set{Var: place.Var, Value: v}
	}
	return &ir.Store{Addr: place.Addr, Value: v}
}

func (f frameMemory) eachScalar(v *ir.Var, start, at *ir.Value, visit func(t *ir.Type, place ir.Place, word *ir.Value) ir.Block) ir.Block {
	if start == nil {
		return visit(v.Type, ir.Place{Var: v}, at)
	}
	var walk func(t *ir.Type, addr, word *ir.Value) ir.Block
	walk = func(t *ir.Type, addr, word *ir.Value) (out ir.Block) {
		if t.IsScalar() {
			return visit(t, ir.Place{Addr: addr}, word)
		}
		for i, field := range t.Fields {
			out = append(out, walk(field, f.Field(t, addr, i), f.offset(word, t.LeafOffset(i)))...)
		}
		if t.Kind == ir.KindArray {
			loop := f.scaffold(f.Int(t.Len), f.source)
			loop.Body = walk(t.Elem, f.Index(t.Elem, addr, loop.Index, loop.Hi), f.Add(word, f.Mul(loop.Index, f.Int(t.Elem.Leaves))))
			out = append(out, loop)
		}
		return out
	}
	return walk(v.Type, start, at)
}
