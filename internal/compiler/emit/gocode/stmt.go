package gocode

import (
	"fmt"
	"go/token"

	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// A printer writes one Go function: host code or a kernel.
type printer struct {
	*File
	emit.Writer
	fn   *ir.Func
	vars map[*ir.Var]string
	// hits names the flag that records an assignment to a reduction's private copy.
	hits   map[*ir.Var]string
	labels map[*ir.Label]string
	// kernel is the one being written, or nil for host code.
	kernel *emit.Kernel
	hostState
}

func (f *File) newPrinter(fn *ir.Func) *printer {
	return &printer{
		File: f, fn: fn, vars: map[*ir.Var]string{}, hits: map[*ir.Var]string{},
		labels:    map[*ir.Label]string{},
		hostState: hostState{scratch: map[*ir.Alloc]string{}, pending: map[*ir.Var]string{}, depthOf: map[*ir.Label]int{}},
	}
}

func (p *printer) block(block ir.Block) {
	for _, s := range block {
		p.stmt(s)
	}
}

func (p *printer) nested(block ir.Block) func() { return func() { p.block(block) } }

func (p *printer) declare(v *ir.Var, start *ir.Value) {
	initial := p.value(start)
	p.vars[v] = p.NewName()
	p.Line("%[1]s := %[2]s\n_ = %[1]s", p.vars[v], initial)
}

func (p *printer) stmt(s ir.Stmt) {
	if rearranges(s) {
		p.rearranged()
	}
	if p.kernel == nil {
		if p.fetchFor(s); p.deferredAccess(s) {
			return
		}
	}
	switch s := s.(type) {
	case *ir.Decl:
		p.declare(s.Var, p.Zero(s.Var.Type))
	case *ir.Get:
		p.Bind(s.Result, emit.Scalar, p.define(p.vars[s.Var]))
	case *ir.Load:
		p.load(s)
	case *ir.Set, *ir.Store:
		place, value := ir.Writes(s)
		p.Line("%s = %s", p.place(place, value.Type), p.value(value))
	case *ir.Alloc:
		p.alloc(s)
	case *ir.Check:
		p.check(s)
	case *ir.Update:
		p.update(s)
	case *ir.Atomic:
		p.atomic(s)
	case *ir.Best:
		key, value := p.place(s.Key, s.Value.Type), p.value(s.Value)
		p.Braces(fmt.Sprintf("if %s %s (%s)", value, emit.Beats(s.Order), key), func() {
			p.update(&ir.Update{Op: ir.OpAssign, Place: s.Key, Value: s.Value})
			p.block(s.Body)
		})
	case *ir.If:
		p.Braces("if "+p.value(s.Cond), p.nested(s.Then))
		if len(s.Else) > 0 {
			p.Else(p.nested(s.Else))
		}
	case *ir.Labeled:
		p.labels[s.Label], p.depthOf[s.Label] = p.NewName(), p.verbatimDepth
		p.Braces("", p.nested(s.Body))
		p.Line("%s:\n;", p.labels[s.Label])
		if ir.Any(func(code *ir.Go) bool { return !code.Silent }, s) {
			// A break out of an iterator's loop lets the iterator finish.
			p.rearranged()
		}
	case *ir.Break:
		if p.depthOf[s.Label] < p.verbatimDepth {
			// An iterator may have more to do.
			p.Line("_call.Synchronise()")
		}
		p.Line("goto %s", p.labels[s.Label])
	case *ir.Loop:
		p.loop(s)
	case *ir.Go:
		p.verbatim(s)
	case *ir.Launch:
		p.launch(s)
	}
}

func (p *printer) load(s *ir.Load) {
	t := s.Result.Type
	source := p.place(ir.Place{Addr: s.Addr}, t)
	if s.Start && t == ir.Bool && p.kernel != nil {
		source = call(p.rt("SharedBool"), p.address(s.Addr))
	}
	if s.When == nil {
		p.Bind(s.Result, emit.Scalar, p.define(source))
		return
	}
	when := p.value(s.When)
	p.Bind(s.Result, emit.Scalar, p.Define(func(name string) string {
		return fmt.Sprintf("var %[1]s %[2]s\nif %[3]s { %[1]s = %[4]s }", name, p.typeName(t), when, source)
	}))
}

func (p *printer) alloc(s *ir.Alloc) {
	elem := p.typeName(s.Elem)
	memory := call(p.unsafe("Pointer"), "&[1]"+elem+"{}")
	if s.Count != nil {
		memory = call(p.rt("Make")+"["+elem+"]", p.value(s.Count))
	}
	if p.scratch[s] != "" && p.kernel != nil {
		memory = call(p.rt("Remake"), "&"+p.scratch[s], p.value(s.Count))
	} else if p.scratch[s] != "" {
		args := []string{"&" + p.scratch[s], p.value(s.Count), p.sizeOf(s.Elem)}
		if memory = call("_call.Borrow", args...); s.Overwritten != nil {
			memory = call("_call.BorrowDirty", append(args, p.value(s.Overwritten))...)
		}
	}
	define := func() { p.Bind(s.Result, emit.Scalar, p.define(memory)) }
	if s.Count != nil && p.kernel == nil {
		p.attributed(s.Pos, define)
	} else {
		define()
	}
	if s.Count != nil && p.kernel == nil {
		p.announce(s)
	}
}

// attributed makes a panic in what write adds name the user's line.
func (p *printer) attributed(pos token.Pos, write func()) {
	at := p.Fset.Position(pos)
	p.Line("//line %s:%d", at.Filename, at.Line)
	write()
	p.Line(ownLines)
}

func (p *printer) check(s *ir.Check) {
	fails := "!" + p.value(s.Cond)
	if index := s.WideIndex(); index != nil {
		fails += " || !" + call(p.rt("FitsInt"), p.value(index))
	}
	p.Braces("if "+fails, func() {
		args := []string{fmt.Sprint(p.Sites.Number(s))}
		for _, v := range s.Values {
			text := p.value(v)
			if v.IsConst() {
				text = call(p.rt("Dynamic"), text)
			}
			args = append(args, p.toBits(v.Type, text))
		}
		if p.kernel != nil {
			p.Line("%s\nreturn", call(p.rt("Fail"), append([]string{"_task"}, args...)...))
		} else {
			p.Line("%s", call("_call.Fail", args...))
		}
	})
}

func (p *printer) update(s *ir.Update) {
	t, value := s.Value.Type, p.value(s.Value)
	target := p.place(s.Place, t)
	plainly := func() { p.Line("%s = %s", target, p.binary(s.Op, t, target, value)) }
	if s.Atomic {
		combine := fmt.Sprintf("func(a, b %[1]s) %[1]s { return %[2]s }", p.typeName(t), p.binary(s.Op, t, "a", "b"))
		p.Braces(fmt.Sprintf("if _task.Exclusive&%#[1]x == %#[1]x", p.kernel.ExclusiveBits(s)), plainly)
		p.Else(func() { p.Line("%s", call(p.rt("Accumulate"), p.address(s.Addr), value, combine)) })
		return
	}
	plainly()
	if hit := p.hits[s.Var]; hit != "" {
		p.Line("%s = 1", hit)
	}
}

func (p *printer) atomic(s *ir.Atomic) {
	args := []string{p.address(s.Addr), p.value(s.Value)}
	name := map[ir.Op]string{ir.OpAdd: "AtomicAdd", ir.OpAnd: "AtomicAnd", ir.OpOr: "AtomicOr", ir.OpAssign: "AtomicSwap"}[s.Op]
	if s.Expected != nil {
		name, args = "AtomicSwapIf", append(args, p.value(s.Expected))
	}
	p.Line("%[1]s := %[2]s\n_ = %[1]s", p.Bind(s.Result, emit.Scalar, p.NewName()), call(p.rt(name), args...))
}

// keepBuffers lets the iterations of a kernel use the same memory for the arrays that they make.
func (p *printer) keepBuffers(kernel *ir.Loop) {
	for alloc := range ir.Find[*ir.Alloc](kernel) {
		if alloc.Confined && !isSmall(alloc) {
			p.scratch[alloc] = p.NewName()
			p.Line("var %s []%s", p.scratch[alloc], p.typeName(alloc.Elem))
		}
	}
}

func (p *printer) loop(s *ir.Loop) {
	// The Go compiler moves nothing out of loops.
	if !ir.Has[*ir.Launch](s) {
		for _, input := range ir.ScopeOf(s).Inputs(nil) {
			p.value(input)
		}
	}
	index, lo, test := p.NewName(), p.value(s.Lo), ""
	if s.Hi != nil {
		hi := p.value(s.Hi)
		if p.kernel != nil && s.Axis > 0 {
			lo, hi = fmt.Sprintf("_task.Box.Lo[%d]", s.Axis-1), p.define(fmt.Sprintf("_task.Box.Hi[%d]", s.Axis-1))
		}
		test = index + " " + emit.Continues(s) + " " + hi
	}
	p.Braces(fmt.Sprintf("for %[1]s := %[2]s; %[3]s; %[1]s += %[4]d", index, lo, test, s.Step), func() {
		p.Bind(s.Index, emit.Scalar, index)
		if polls := emit.Polls(p.Builder, s); polls && p.kernel != nil {
			p.Line("if %s(_task) { return }", p.rt("Stopped"))
		} else if polls {
			p.Line("_call.Poll()")
		}
		p.block(s.Body)
	})
}
