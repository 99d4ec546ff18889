package gocode

import (
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// smallArray is the size in bytes up to which a fixed temporary is cheaper to make than to borrow.
const smallArray = 1024

// hostState is what a printer needs only for host code.
type hostState struct {
	scratch map[*ir.Alloc]string
	// pending names the companion of each Deferred variable, which is not nil while the value is on the device.
	pending map[*ir.Var]string
	// serial is set inside a loop that gave up its launch, where the host has taken all memory back.
	serial bool
	// standingIn is set inside the fallback of a launch that usually runs.
	standingIn bool
	// verbatimDepth counts the Go statements around the current one, and depthOf those around each label.
	verbatimDepth int
	depthOf       map[*ir.Label]int
}

func (f *File) hostFunction(fn *ir.Func) string {
	p := f.newPrinter(fn)
	inKernel := map[ir.Stmt]bool{}
	for launch := range ir.Find[*ir.Launch](fn.Body...) {
		for s := range ir.Walk(launch.Loop()) {
			inKernel[s] = true
		}
	}
	body := func() {
		for alloc := range ir.Find[*ir.Alloc](fn.Body...) {
			if alloc.Confined && !isSmall(alloc) && !alloc.Elem.HasPointers && !inKernel[alloc] {
				p.scratch[alloc] = p.NewName()
				p.Line("var %[1]s %[2]s\ndefer _call.Return(&%[1]s)", p.scratch[alloc], p.rt("Scratch"))
			}
		}
		p.rearranged()
		p.block(fn.Body)
		switch {
		case endsForGood(fn.Body):
		case fn.End.IsValid():
			// Without the block, linters would find a redundant return at the user's line.
			p.Braces("", func() { p.attributed(fn.End, func() { p.Line("return") }) })
		default:
			p.Line("return")
		}
	}
	p.withTypes(fn.Header, fn.Types, body)
	return p.String()
}

func (p *printer) withTypes(header string, types []string, body func()) {
	p.Braces(header, func() {
		if len(types) > 0 {
			p.Line("%s", types[0])
		}
		if len(types) > 1 {
			p.withTypes("", types[1:], body)
		} else {
			body()
		}
	})
}

// endsForGood reports whether go vet would call a statement after block unreachable.
func endsForGood(block ir.Block) bool {
	if len(block) == 0 {
		return false
	}
	loop, ok := block[len(block)-1].(*ir.Loop)
	return ok && loop.Hi == nil
}

// rearranges reports whether s writes a pointer, or a slice's length or capacity, to memory.
func rearranges(s ir.Stmt) bool {
	place, value := ir.Writes(s)
	return place.Addr != nil && (value.Type == ir.Pointer || place.Addr.Op == ir.OpField && place.Addr.Mem == ir.SliceHeader)
}

// rearranged tells the runtime to follow the rows of nested arrays afresh.
func (p *printer) rearranged() {
	if p.kernel == nil {
		p.Line("_call.Rearranged()")
	}
}

func (p *printer) verbatim(s *ir.Go) {
	// Every hole is computed first: the text may put one where no statement can go.
	for _, operand := range s.Operands() {
		p.value(*operand)
	}
	p.shareWith(s)
	text := ""
	flush := func() {
		p.attributed(s.Pos, func() { p.Line("%s", text) })
		text = ""
	}
	for _, part := range s.Parts {
		text += part.Text
		if part.Value != nil {
			hole := p.value(part.Value)
			if part.Value.IsConst() {
				// As a constant it could make the Go compiler reject what would only panic.
				hole = call(p.rt("Dynamic"), hole)
			}
			text += hole
		}
		if part.Body != nil {
			flush()
			p.Scoped(func() {
				p.rearranged()
				p.verbatimDepth++
				p.block(*part.Body)
				p.verbatimDepth--
				if !ir.Terminates(*part.Body) {
					p.Line("_call.Synchronise()")
				}
			})
		}
	}
	flush()
	if s.Deferred {
		p.Line("_call.Defers()\ndefer _call.RunsDeferred()")
	}
	if s.Callee != "panic" && !s.Silent {
		p.rearranged()
	}
}
