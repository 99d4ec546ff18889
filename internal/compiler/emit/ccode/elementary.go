package ccode

import (
	"fmt"
	"math"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/elementary"
	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/ir"
	"github.com/sinter-go/sinter/internal/compiler/technique"
)

// inSingle returns the float32 call that takes the place of the conversion v, or nil.
func (p *printer) inSingle(v *ir.Value) *ir.Value {
	if p.kernel.Off.Has(technique.VectorMath) {
		return nil
	}
	return elementary.InSingle(p.Builder, v, p.origin)
}

// expansion writes out an elementary call, unless a library is to compute it.
func (p *printer) expansion(v *ir.Value) (e elementary.Expansion, ok bool) {
	if p.kernel.Off.Has(technique.VectorMath) || p.set == anyGPU && suitsGPULibrary(v) {
		return e, false
	}
	return elementary.Expand(p.Builder, v, p.canFuse()), true
}

// suitsGPULibrary reports whether the call v is best left to the library that is made for the device.
func suitsGPULibrary(v *ir.Value) bool {
	switch v.Name {
	case "Sin", "Cos":
		// Near their zeros, only Go's own way of reducing the angle comes close to Go.
		return v.Type == ir.Float32
	case "Tanh":
		// PoCL's never reaches 1 in single precision.
		return false
	case "Pow":
		return v.Args[1].Type == v.Type
	}
	return true
}

// elementary returns what computes an elementary call in scalar code, or nil for C's function.
func (p *printer) elementary(v *ir.Value) *ir.Value {
	e, ok := p.expansion(v)
	switch {
	case ok && e.Beyond == nil:
		return e.Result
	case ok:
		return p.spelt(v.Type, fmt.Sprintf("RARELY(%s) ? %s : %s", p.value(e.Beyond), p.ofHugeAngle(v, p.value(v.Args[0])), p.value(e.Result)))
	case p.set == anyGPU && v.Type == ir.Float32:
		// Both languages overload the name, and only CUDA has the one that ends in f.
		var args []string
		for _, arg := range v.Args {
			args = append(args, p.value(arg))
		}
		return p.spelt(v.Type, call(ir.Intrinsics[v.Name].C, args...))
	}
	return nil
}

// ofHugeAngle spells the call v of C's function. An infinity gives Go's NaN, whose sign math/cmplx passes on to a zero.
func (p *printer) ofHugeAngle(v *ir.Value, angle string) string {
	return fmt.Sprintf("(%[1]s - %[1]s == 0 ? %s : %s)", angle, call(libraryFunction(v), angle), constant(p.Float(v.Type, math.NaN())))
}

// spelt returns a leaf for a scalar expression.
func (p *printer) spelt(t *ir.Type, expr string) *ir.Value {
	leaf := p.Result(t)
	p.Bind(leaf, emit.Scalar, p.define(scalarType(t), expr))
	return leaf
}

// elementary is the printer's for whole vectors.
func (v *vectoriser) elementary(x *ir.Value) *ir.Value {
	e, ok := v.expansion(x)
	if name := "math." + x.Name + map[*ir.Type]string{ir.Float32: " in single precision"}[x.Type]; ok && !slices.Contains(v.report.Expanded, name) {
		v.report.Expanded = append(v.report.Expanded, name)
	}
	if !ok || e.Beyond == nil {
		return e.Result
	}
	return v.mended(x, e.Result, e.Beyond, func(operand func(*ir.Value) string) string { return v.ofHugeAngle(x, operand(x.Args[0])) })
}
