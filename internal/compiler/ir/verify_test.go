package ir

import (
	"strings"
	"testing"
)

// sum builds s += x[i] over a slice, and lets spoil change the loop and what follows it.
func sum(spoil func(b *Builder, loop *Loop, after *Block)) *Func {
	b := NewBuilder()
	header := b.Variable("x")
	base := &Load{Result: b.Result(Pointer), Addr: b.Field(SliceHeader, header, 0)}
	length := &Load{Result: b.Result(Int), Addr: b.Field(SliceHeader, header, 1)}
	s := &Var{ID: b.NextID(), Type: Float64, Name: "s"}
	loop := &Loop{Index: b.Result(Int), Lo: b.Int(0), Hi: length.Result, Step: 1, Parallel: true}
	element := &Load{Result: b.Result(Float64), Addr: b.Index(Float64, base.Result, loop.Index, length.Result)}
	loop.Body = Block{element, &Update{Op: OpAdd, Place: Place{Var: s}, Value: element.Result}}
	var after Block
	spoil(b, loop, &after)
	return &Func{Name: "sum", Body: append(Block{base, length, &Decl{Var: s}, loop}, after...)}
}

func TestPrint(t *testing.T) {
	const want = `func sum {
    v1 = load &x.0
    v2 = load &x.1
    var s_3 float64
    par v4 = 0 .. v2 {
        v5 = load index(v1, v4, v2)
        update s_3 add v5
    }
}
`
	f := sum(func(*Builder, *Loop, *Block) {})
	if err := Verify(f); f.String() != want || err != nil {
		t.Errorf("got %v and\n%s", err, f)
	}
}

func TestVerifyFindsEachFault(t *testing.T) {
	faults := map[string]func(b *Builder, loop *Loop, after *Block){
		"value out of scope": func(b *Builder, loop *Loop, after *Block) {
			*after = Block{&Check{Cond: b.Binary(OpLt, loop.Index, loop.Hi)}}
		},
		"variable out of scope": func(b *Builder, _ *Loop, after *Block) {
			*after = Block{&Set{Var: &Var{ID: b.NextID(), Type: Int}, Value: b.Int(1)}}
		},
		"label out of scope": func(b *Builder, _ *Loop, after *Block) { *after = Block{&Break{Label: &Label{b.NextID()}}} },
		"second definition":  func(_ *Builder, loop *Loop, _ *Block) { loop.Body = append(loop.Body, loop.Body[0]) },
		"write of the wrong type": func(_ *Builder, loop *Loop, _ *Block) {
			loop.Body[1].(*Update).Value = loop.Index
		},
		"operands of add": func(b *Builder, loop *Loop, _ *Block) {
			loop.Lo = b.Add(loop.Hi, b.Convert(Int32, loop.Hi))
		},
		"host code in a parallel loop": func(_ *Builder, loop *Loop, _ *Block) { loop.Body = append(loop.Body, &Go{}) },
		"bad parallel loop bounds":     func(_ *Builder, loop *Loop, _ *Block) { loop.Step = 2 },
	}
	for want, spoil := range faults {
		if err := Verify(sum(spoil)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
