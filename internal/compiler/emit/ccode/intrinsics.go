package ccode

import (
	"fmt"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// This file holds everything that differs between instruction sets, apart from their width.

// register returns the prefix of the x86 intrinsics for a vector of t and their type for it,
// or "" if the vector does not fill a register of the instruction set.
func (v *vectoriser) register(t *ir.Type) (prefix, cType string) {
	bits := 8 * t.Size * int64(v.width)
	prefix = map[int64]string{128: "_mm_", 256: "_mm256_", 512: "_mm512_"}[bits]
	if v.set == baseline {
		prefix = ""
	}
	suffix := map[*ir.Type]string{ir.Float32: "", ir.Float64: "d"}[t]
	if !t.IsFloat() {
		suffix = "i"
	}
	return prefix, fmt.Sprintf("__m%d%s", bits, suffix)
}

func packed(t *ir.Type) string { return map[int64]string{4: "ps", 8: "pd"}[t.Size] }

// bits returns a mask as an integer with a bit for each lane.
func (v *vectoriser) bits(mask string) string {
	switch float := map[int64]*ir.Type{4: ir.Float32, 8: ir.Float64}[v.laneSize]; v.set {
	case avx512:
		return v.define("u32", fmt.Sprintf("_mm512_movepi%d_mask((__m512i)(%s))", 8*v.laneSize, mask))
	case avx2:
		_, cType := v.register(float)
		return v.define("u32", fmt.Sprintf("(u32)_mm256_movemask_%s((%s)(%s))", packed(float), cType, mask))
	}
	return v.define("u32", call("bits_"+v.vectorType(ir.Bool), mask))
}

// roundingModes are the immediates of the rounding instructions, with exceptions suppressed.
var roundingModes = map[string]string{"RoundToEven": "8", "Floor": "9", "Ceil": "10", "Trunc": "11"}

// vectorIntrinsic spells a call on whole vectors, or returns "".
func (v *vectoriser) vectorIntrinsic(x *ir.Value) string {
	prefix, cType := v.register(x.Type)
	name := map[string]string{"Sqrt": "sqrt", "FMA": "fmadd"}[x.Name]
	mode := roundingModes[x.Name]
	if mode != "" {
		name = map[bool]string{true: "roundscale", false: "round"}[prefix == "_mm512_"]
	}
	if x.Name == "Sqrt" && x.Type.Size*int64(v.width) == baseline.Bytes {
		return call("sqrt_"+v.vectorType(x.Type), v.vector(x.Args[0]))
	}
	if prefix == "" || name == "" {
		return ""
	}
	var args []string
	for _, arg := range x.Args {
		args = append(args, cast(cType, v.vector(arg)))
	}
	if mode != "" {
		args = append(args, mode)
	}
	return cast(v.vectorType(x.Type), call(prefix+name+"_"+packed(x.Type), args...))
}

// streamingStore spells a store of a full register that saves reading the line first, where that pays.
func (v *vectoriser) streamingStore(t *ir.Type, address, value string) string {
	bits := 8 * v.set.Bytes
	stream := map[int64]string{128: "_mm_stream_si128", 256: "_mm256_stream_si256", 512: "_mm512_stream_si512"}[bits]
	return call("STORE_STREAMING", v.vectorType(t), stream, fmt.Sprintf("__m%di", bits), address, value)
}

// maskedLoad spells a load of consecutive elements in the active lanes only, or returns "".
func (v *vectoriser) maskedLoad(t *ir.Type, address string) string {
	name, args := v.maskedAccess(t, address)
	switch {
	case name == "":
		return ""
	case v.set == avx512:
		return cast(v.vectorType(t), call(fmt.Sprintf(name, "maskz_loadu"), args[1], args[0]))
	}
	return cast(v.vectorType(t), call(fmt.Sprintf(name, "maskload"), args...))
}

// maskedStore is to stores what maskedLoad is to loads.
func (v *vectoriser) maskedStore(t *ir.Type, address, value string) string {
	name, args := v.maskedAccess(t, address)
	if name == "" {
		return ""
	}
	_, cType := v.register(signed(t.Size))
	operation := map[bool]string{true: "mask_storeu", false: "maskstore"}[v.set == avx512]
	return call(fmt.Sprintf(name, operation), append(args, cast(cType, value))...)
}

// maskedAccess returns the pattern of the intrinsics' names, and their address and mask arguments.
func (v *vectoriser) maskedAccess(t *ir.Type, address string) (pattern string, args []string) {
	bits := signed(t.Size)
	prefix, cType := v.register(bits)
	if prefix == "" || t.Size < 4 {
		return "", nil
	}
	mask := cast(cType, v.resize(v.mask, signed(v.laneSize), bits))
	if v.set == avx512 {
		mask = v.bits(v.mask)
	}
	return fmt.Sprintf("%s%%s_epi%d", prefix, 8*t.Size), []string{cast("void *", address), mask}
}
