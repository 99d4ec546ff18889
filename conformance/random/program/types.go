package program

import (
	"fmt"
	"slices"
)

type kind int

const (
	signed kind = iota
	unsigned
	floating
	complexNumber
	boolean
	record
	fixedArray
)

// A typ is a type that programs compute with.
type typ struct {
	name string
	kind kind
	// bits bounds an integer's constants, and is the width of a float or of a complex number's parts.
	bits   int
	fields []field
	elem   *typ
	length int
}

type field struct {
	name string
	typ  *typ
}

func scalar(name string, k kind, bits int) *typ { return &typ{name: name, kind: k, bits: bits} }

func arrayOf(length int, elem *typ) *typ {
	return &typ{name: fmt.Sprintf("[%d]%s", length, elem.name), kind: fixedArray, elem: elem, length: length}
}

func structOf(name string, fields ...field) *typ {
	return &typ{name: name, kind: record, fields: fields}
}

func (t *typ) isInteger() bool { return t.kind == signed || t.kind == unsigned }
func (t *typ) isOrdered() bool { return t.kind <= floating }
func (t *typ) isNumber() bool  { return t.kind <= complexNumber }
func (t *typ) isScalar() bool  { return t.kind <= boolean }

// holds reports whether part is t, or lies somewhere in it.
func (t *typ) holds(part *typ) bool {
	return t == part || t.elem != nil && t.elem.holds(part) ||
		slices.ContainsFunc(t.fields, func(f field) bool { return f.typ.holds(part) })
}

// The named types are declared in library.txt.
var (
	intType        = scalar("int", signed, 32)
	int16Type      = scalar("int16", signed, 16)
	int32Type      = scalar("int32", signed, 32)
	uint8Type      = scalar("uint8", unsigned, 8)
	float32Type    = scalar("float32", floating, 32)
	float64Type    = scalar("float64", floating, 64)
	complex64Type  = scalar("complex64", complexNumber, 32)
	complex128Type = scalar("complex128", complexNumber, 64)
	boolType       = scalar("bool", boolean, 1)
	levelType      = scalar("level", signed, 16)
	metresType     = scalar("metres", floating, 64)
	// typeParameter stands for any integer type, so its constants must fit them all.
	typeParameter = scalar("T", unsigned, 7)

	pointType = structOf("point", field{"x", float32Type}, field{"y", float32Type})
	cellType  = structOf("cell", field{"tag", uint8Type}, field{"mass", float64Type}, field{"id", int32Type}, field{"live", boolType})
	bodyType  = structOf("body", field{"at", pointType}, field{"hits", arrayOf(3, int16Type)}, field{"phase", complex64Type})

	commonTypes  = []*typ{intType, int32Type, uint8Type, float32Type, float64Type}
	integerTypes = []*typ{
		intType, scalar("int8", signed, 8), int16Type, int32Type, scalar("int64", signed, 64), levelType,
		scalar("uint", unsigned, 32), uint8Type, scalar("uint16", unsigned, 16), scalar("uint32", unsigned, 32),
		scalar("uint64", unsigned, 64), scalar("uintptr", unsigned, 32), scalar("mask", unsigned, 32),
	}
	otherScalarTypes = []*typ{
		complex64Type, complex128Type, boolType, metresType, scalar("weight", floating, 32), scalar("toggle", boolean, 1),
	}
	compositeTypes = []*typ{
		pointType, cellType, bodyType, arrayOf(3, int32Type), arrayOf(2, float64Type), arrayOf(2, pointType),
		structOf("span[int]", field{"lo", intType}, field{"hi", intType}),
	}
)

func (g *generator) unrelatedType() *typ {
	return pick(g, pick(g, commonTypes, commonTypes, commonTypes, integerTypes, integerTypes, otherScalarTypes, compositeTypes)...)
}

// someType favours the program's palette, so that values meet without conversions.
func (g *generator) someType() *typ {
	if g.oneIn(5) {
		return g.unrelatedType()
	}
	return pick(g, g.palette...)
}

func (g *generator) typeThat(fits func(*typ) bool) *typ {
	for {
		t := g.someType()
		for !t.isScalar() && !fits(t) {
			if t.kind == record {
				t = pick(g, t.fields...).typ
			} else {
				t = t.elem
			}
		}
		if fits(t) {
			return t
		}
	}
}

func partsOf(complexType *typ) *typ {
	if complexType.bits == 32 {
		return float32Type
	}
	return float64Type
}

// convert turns one scalar into another, and keeps clear of the conversions whose result Go leaves open.
func (g *generator) convert(text string, from, to *typ) string {
	switch {
	case from == to:
		return text
	case from.kind == to.kind:
	case from.kind == complexNumber:
		return g.convert(pick(g, "real(", "imag(")+text+")", partsOf(from), to)
	case from.kind == boolean:
		return g.convert("bit("+g.convert(text, from, boolType)+")", intType, to)
	case to.kind == boolean:
		return g.convert("("+text+" > 1)", boolType, to)
	case to.kind == complexNumber:
		text = "complex(" + g.convert(text, from, partsOf(to)) + ", 1)"
	case from.kind == floating:
		return g.convert(pick(g, "whole(", "whole(", "bitsOf(")+g.convert(text, from, float64Type)+")", intType, to)
	}
	return to.name + "(" + text + ")"
}

// constant returns an untyped number that fits t and is not zero.
func (g *generator) constant(t *typ) string {
	switch {
	case t.kind == complexNumber:
		return pick(g, "2", "1i", "(0.5 - 3i)")
	case t.kind == floating:
		return pick(g, "1", "2", "3", "0.5", "0.1", "(-1)", "(-2.5)", "1e30")
	case !g.oneIn(4):
		return fmt.Sprint(1 + g.IntN(8))
	case t.kind == unsigned:
		most := ^uint64(0) >> (64 - t.bits)
		return fmt.Sprint(pick(g, most, most/2+1, most/3, 100))
	}
	most := int64(^uint64(0) >> (65 - t.bits))
	return fmt.Sprintf("(%d)", pick(g, most, -most-1, -1, -4, -7, 100))
}
