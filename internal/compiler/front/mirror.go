package front

import (
	"fmt"
	"go/token"
	"go/types"
	"math"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// mirror returns a type with no name and the layout t, like those that generated code declares.
func (l *lowerer) mirror(t *ir.Type) types.Type {
	switch t {
	case ir.SliceHeader:
		return types.NewSlice(types.Typ[types.Byte])
	case ir.StringHeader:
		return types.Typ[types.String]
	case ir.Interface:
		return types.NewInterfaceType(nil, nil)
	}
	switch t.Kind {
	case ir.KindPointer:
		return types.Typ[types.UnsafePointer]
	case ir.KindArray:
		return types.NewArray(l.mirror(t.Elem), t.Len)
	case ir.KindStruct:
		var fields []*types.Var
		for i, field := range t.Fields {
			fields = append(fields, types.NewField(token.NoPos, l.pkg.Types, fmt.Sprint("f", i), l.mirror(field), false))
		}
		return types.NewStruct(fields, nil)
	}
	return types.Universe.Lookup(t.String()).Type()
}

// On 32-bit machines Go aligns atomic.Int64 and atomic.Uint64 more strictly than their mirrors.
// Where that moves a field or an element, the call fails on those machines and runs on the rest.

var sizes32 = types.SizesFor("gc", "386")

func (l *lowerer) requireMirroredOffset(pos token.Pos, t types.Type, field int) {
	offset := func(t types.Type) int64 {
		return sizes32.Offsetsof(slices.Collect(t.Underlying().(*types.Struct).Fields()))[field]
	}
	if sizes32.Alignof(t) > 4 && offset(t) != offset(l.mirror(l.layout(t))) {
		l.require64Bits(pos)
	}
}

func (l *lowerer) requireMirroredSize(pos token.Pos, t types.Type) {
	if sizes32.Alignof(t) > 4 && sizes32.Sizeof(t) != sizes32.Sizeof(l.mirror(l.layout(t))) {
		l.require64Bits(pos)
	}
}

func (l *lowerer) require64Bits(pos token.Pos) {
	// The conversion keeps the comparison from being settled for the machine that generates the code.
	greatest := l.Convert(ir.Int64, l.Extreme(ir.Int, true))
	l.emit(&ir.Check{
		Cond:   l.Binary(ir.OpLt, l.Const(ir.Int64, math.MaxInt32), greatest),
		Format: "sinter: on a 32-bit machine, put a struct's 64-bit atomic fields first, and pad it to a multiple of 8 bytes",
		Pos:    l.userPos(pos),
	})
}
