package gocode

import (
	"fmt"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// This file spells the shapes of a kernel's views.

func (f *File) viewShapes(k *emit.Kernel) string {
	text, sharing := "", emit.SharingOf(f.Builder, k)
	for i, v := range k.Views {
		hops := ""
		for _, hop := range v.Hops {
			hops += f.hop(hop) + ", "
		}
		if hops != "" {
			hops = fmt.Sprintf(", Hops: []%s{%s}", f.rt("Hop"), hops)
		}
		text += fmt.Sprintf("{ElemSize: %s, Written: %t, Class: %d%s%s", f.sizeOf(v.Elem), v.Written, v.Class, hops, f.contents(v.Leaf()))
		if v.Written && k.Read[i] {
			text += ", Updated: true"
		}
		if v.Idle {
			text += ", Idle: true"
		}
		for _, arg := range k.Pointers {
			if arg.Slot == i && k.Lookups[arg.Param] > 0 {
				text += fmt.Sprint(", Lookups: ", k.Lookups[arg.Param])
			}
		}
		s := sharing[i]
		if at := slices.IndexFunc(k.Accumulators, func(a emit.Accumulator) bool { return a.Slot == i }); at >= 0 {
			s.Op, s.Unit, text = k.Accumulators[at].Op, k.Accumulators[at].Type, text+", Private: true"
		}
		if s.Unit != nil {
			text += ", Unit: " + f.sizeOf(s.Unit)
		}
		if s.Unit != nil && s.Op != ir.OpConst {
			text += ", Accumulator: " + f.accumulator(s.Op, s.Unit)
		}
		text += "},\n"
	}
	return text
}

// contents spells where the numbers lie in an element that has more to it.
func (f *File) contents(elem *ir.Type) string {
	if elem.SoleScalar() != nil && !elem.HasPointers {
		return ""
	}
	numbers := ""
	var visit func(t *ir.Type, path []ir.Member)
	visit = func(t *ir.Type, path []ir.Member) {
		switch {
		case t.SoleScalar() != nil && !t.HasPointers:
			numbers += f.hop(ir.Hop{Path: path, Count: 1, Elem: t}) + ", "
		case t.Kind == ir.KindArray:
			visit(t.Elem, append(slices.Clip(path), ir.Member{Of: t}))
		case t != ir.SliceHeader && t != ir.StringHeader:
			for i, field := range t.Fields {
				visit(field, append(slices.Clip(path), ir.Member{Of: t, Field: i}))
			}
		}
	}
	visit(elem, nil)
	return fmt.Sprintf(", Mixed: &%s{Pointers: %t, Numbers: []%s{%s}}", f.rt("Mixed"), elem.HasPointers, f.rt("Hop"), numbers)
}

func (f *File) accumulator(op ir.Op, t *ir.Type) string {
	p := f.newPrinter(nil)
	element := func(base string) string {
		return fmt.Sprintf("*(*%s)(%s(%s, _i))", f.typeName(t), f.unsafe("Add"), base)
	}
	each := fmt.Sprintf("for _i := uintptr(0); _i < _bytes; _i += %s", f.sizeOf(t))
	identity := p.value(f.Identity(op, t))
	into, from := element("_into"), element("_from")
	merged := f.binary(op, t, into, from)
	if t.IsFloat() && (op == ir.OpLesser || op == ir.OpGreater) {
		// Go chooses between integers without a branch.
		merged = f.fromBits(t, call(f.rt("Select"), from+" "+emit.Beats(ir.Order{Greatest: op == ir.OpGreater})+" "+into, f.toBits(t, from), f.toBits(t, into)))
	}
	start := fmt.Sprintf("uint%d(%s)", 8*t.Size, f.toBits(t, call(f.rt("Dynamic"), identity)))
	if t.IsWord() {
		start = call("uint", call(f.rt("Dynamic"), identity))
	}
	// An element that this thread left alone may belong to another goroutine.
	return fmt.Sprintf(`&%[1]s{
Settles: %[2]t,
Fill: func(_at %[3]s, _bytes uintptr) { %[4]s { %[5]s = %[6]s } },
Merge: func(_into, _from %[3]s, _bytes uintptr) {
var _changes %[7]s
for %[8]s(&_changes, _from, _bytes, %[9]s) {
for _, _i := range _changes.At[:_changes.N] { %[10]s = %[11]s }
}
},
}`, f.rt("Accumulator"), op != ir.OpAdd && op != ir.OpMul && op != ir.OpXor, f.unsafe("Pointer"), each, element("_at"), identity,
		f.rt("Changes"), f.rt("NextChanges"), start, into, merged)
}

func (f *File) hop(hop ir.Hop) string {
	offset, repeats := "0", ""
	for _, member := range hop.Path {
		if member.Of.Kind == ir.KindArray {
			repeats += fmt.Sprintf("{Count: %d, Stride: %s}, ", member.Of.Len, f.sizeOf(member.Of.Elem))
		} else {
			offset += " + " + f.offsetOf(member.Of, member.Field)
		}
	}
	count := map[int64]string{ir.ToLen: f.rt("ToLen"), ir.ToCap: f.rt("ToCap")}[hop.Count]
	if count == "" {
		count = fmt.Sprint(hop.Count)
	}
	return fmt.Sprintf("{Offset: %s, Repeats: []%s{%s}, Count: %s, ElemSize: %s}", offset, f.rt("Repeat"), repeats, count, f.sizeOf(hop.Elem))
}
