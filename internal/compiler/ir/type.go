package ir

import (
	"fmt"
	"strings"
	"sync"
)

// A Kind classifies a Type.
type Kind uint8

// The kinds. Those before KindStruct are scalars.
const (
	KindBool Kind = iota
	KindSigned
	KindUnsigned
	KindFloat
	KindPointer
	KindStruct
	KindArray
)

// A Type is a layout. Types are interned, so equal layouts are the same pointer.
type Type struct {
	Kind   Kind
	Fields []*Type // of a struct
	Elem   *Type   // of an array
	Len    int64   // of an array
	// Size and Align are for 64-bit machines. Generated Go asks its own compiler instead.
	Size, Align int64
	// Leaves counts the scalars in the type.
	Leaves      int64
	HasPointers bool
	name        string
}

// The scalar types. Their names are Go's.
var (
	Bool    = scalar(KindBool, 1, "bool")
	Int     = scalar(KindSigned, 8, "int")
	Int8    = scalar(KindSigned, 1, "int8")
	Int16   = scalar(KindSigned, 2, "int16")
	Int32   = scalar(KindSigned, 4, "int32")
	Int64   = scalar(KindSigned, 8, "int64")
	Uint    = scalar(KindUnsigned, 8, "uint")
	Uint8   = scalar(KindUnsigned, 1, "uint8")
	Uint16  = scalar(KindUnsigned, 2, "uint16")
	Uint32  = scalar(KindUnsigned, 4, "uint32")
	Uint64  = scalar(KindUnsigned, 8, "uint64")
	Float32 = scalar(KindFloat, 4, "float32")
	Float64 = scalar(KindFloat, 8, "float64")
	Pointer = scalar(KindPointer, 8, "pointer")
)

// Go's multi-word values. They are distinct from structs with the same fields.
var (
	SliceHeader  = newStruct("slice", Pointer, Int, Int)
	StringHeader = newStruct("string", Pointer, Int)
	Interface    = newStruct("interface", Pointer, Pointer)
)

func scalar(kind Kind, size int64, name string) *Type {
	return &Type{Kind: kind, Size: size, Align: size, Leaves: 1, HasPointers: kind == KindPointer, name: name}
}

var interned sync.Map

func intern(t *Type) *Type {
	known, _ := interned.LoadOrStore(t.name, t)
	return known.(*Type)
}

// StructOf returns the struct with the given fields.
func StructOf(fields ...*Type) *Type {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.name
	}
	return intern(newStruct("{"+strings.Join(names, ",")+"}", fields...))
}

func newStruct(name string, fields ...*Type) *Type {
	t := &Type{Kind: KindStruct, Fields: fields, Align: 1, name: name}
	for _, f := range fields {
		t.Size = alignUp(t.Size, f.Align) + f.Size
		t.Align = max(t.Align, f.Align)
		t.Leaves += f.Leaves
		t.HasPointers = t.HasPointers || f.HasPointers
	}
	// Go pads a trailing empty field, so that its address stays inside the object.
	if t.Size > 0 && fields[len(fields)-1].Size == 0 {
		t.Size++
	}
	t.Size = alignUp(t.Size, t.Align)
	return t
}

// ArrayOf returns the fixed array of n elements.
func ArrayOf(elem *Type, n int64) *Type {
	return intern(&Type{
		Kind: KindArray, Elem: elem, Len: n, Size: n * elem.Size, Align: elem.Align,
		Leaves: n * elem.Leaves, HasPointers: elem.HasPointers, name: fmt.Sprintf("[%d]%s", n, elem),
	})
}

func alignUp(n, align int64) int64 { return (n + align - 1) / align * align }

func (t *Type) String() string { return t.name }

// IsScalar reports whether t is the type of a Value.
func (t *Type) IsScalar() bool { return t.Kind < KindStruct }

// IsInteger reports whether t is a signed or unsigned integer.
func (t *Type) IsInteger() bool { return t.Kind == KindSigned || t.Kind == KindUnsigned }

// IsFloat reports whether t is float32 or float64.
func (t *Type) IsFloat() bool { return t.Kind == KindFloat }

// IsWord reports whether t is int or uint, whose width depends on the machine.
func (t *Type) IsWord() bool { return t == Int || t == Uint }

// SoleScalar returns the type of all the scalars in t, or nil if they differ or leave gaps.
func (t *Type) SoleScalar() *Type {
	if t.IsScalar() {
		return t
	} else if t.Kind == KindArray {
		return t.Elem.SoleScalar()
	}
	var sole *Type
	for _, f := range t.Fields {
		if f.SoleScalar() == nil || sole != nil && f.SoleScalar() != sole {
			return nil
		}
		sole = f.SoleScalar()
	}
	if sole == nil || sole.Size*t.Leaves != t.Size {
		return nil
	}
	return sole
}

// Offset returns where a struct's field lies on a 64-bit machine.
func (t *Type) Offset(field int) int64 {
	var at int64
	for _, f := range t.Fields[:field] {
		at = alignUp(at, f.Align) + f.Size
	}
	return alignUp(at, t.Fields[field].Align)
}

// LeafOffset returns the number of scalars before a struct's field.
func (t *Type) LeafOffset(field int) int64 {
	var n int64
	for _, f := range t.Fields[:field] {
		n += f.Leaves
	}
	return n
}
