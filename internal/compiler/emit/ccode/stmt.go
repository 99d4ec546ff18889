package ccode

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// maxStackArray is the size in bytes of the largest local array that goes on a thread's stack.
const maxStackArray = 64 << 10

// A printer writes one kernel for one instruction set. Its own methods write scalar code.
type printer struct {
	*ir.Builder
	emit.Writer
	sites  *emit.Sites
	kernel *emit.Kernel
	set    InstructionSet
	// unrolling is set while plain loops are short, hot and worth writing out.
	unrolling bool
	// scattered is set once a loop has fetched rows that lie anywhere.
	scattered bool
	// isExclusive is set where no other thread updates the arrays that this one does.
	isExclusive bool
	// interleaved is set once a loop has been written with several vectors in flight.
	interleaved bool
	// The baseline is written again forNEON, if the kernel wantsFusing of multiply-adds.
	forNEON, wantsFusing bool
	// reports say how each loop was vectorised.
	reports map[*ir.Loop]*LaneReport
	// These are made when first needed.
	kernelNest  *analysis.Nest
	kernelViews []ir.View

	vars map[*ir.Var]string
	// hits names the flag that records an assignment to a reduction's private copy.
	hits    map[*ir.Var]string
	labels  map[*ir.Label]string
	buffers map[*ir.Alloc]string
	// paces names what each leading access remembers from row to row.
	paces map[ir.Stmt]string
}

func newPrinter(b *ir.Builder, sites *emit.Sites, k *emit.Kernel, set InstructionSet) *printer {
	return &printer{
		Builder: b, sites: sites, kernel: k, set: set, reports: map[*ir.Loop]*LaneReport{}, paces: map[ir.Stmt]string{},
		vars: map[*ir.Var]string{}, hits: map[*ir.Var]string{}, labels: map[*ir.Label]string{}, buffers: map[*ir.Alloc]string{},
	}
}

func (p *printer) block(block ir.Block) {
	for _, s := range block {
		p.stmt(s, p.block)
	}
}

// stmt writes s once, with nested writing the blocks inside it.
func (p *printer) stmt(s ir.Stmt, nested func(ir.Block)) {
	switch s := s.(type) {
	case *ir.Decl:
		p.vars[s.Var] = p.variable(scalarType(s.Var.Type), "0")
	case *ir.Get:
		p.Bind(s.Result, emit.Scalar, p.define(scalarType(s.Var.Type), p.vars[s.Var]))
	case *ir.Load:
		source := memory(s.Result.Type, p.value(s.Addr))
		if s.When != nil {
			source = p.value(s.When) + " ? " + source + " : 0"
		}
		p.Bind(s.Result, emit.Scalar, p.define(scalarType(s.Result.Type), source))
	case *ir.Set, *ir.Store:
		place, value := ir.Writes(s)
		p.Line("%s = %s;", p.place(place, value.Type), p.value(value))
	case *ir.Alloc:
		p.alloc(s)
	case *ir.Check:
		p.failIf("!"+p.value(s.Cond), s, p.value)
	case *ir.Update:
		p.update(s)
	case *ir.Atomic:
		p.atomic(s)
	case *ir.Best:
		p.Braces(fmt.Sprintf("if (%s %s %s)", p.value(s.Value), emit.Beats(s.Order), p.place(s.Key, s.Value.Type)), func() {
			p.update(&ir.Update{Op: ir.OpAssign, Place: s.Key, Value: s.Value})
			nested(s.Body)
		})
	case *ir.If:
		p.branch(s, nested)
	case *ir.Labeled:
		label := p.NewName()
		p.labels[s.Label] = label
		p.Braces("", func() { nested(s.Body) })
		p.Line("%s:;", label)
	case *ir.Break:
		p.Line("goto %s;", p.labels[s.Label])
	case *ir.Loop:
		p.loop(s)
	}
}

func (p *printer) branch(s *ir.If, nested func(ir.Block)) {
	var cond string
	if s.Guard {
		cond = p.likely(s.Cond)
	} else {
		cond = p.value(s.Cond)
	}
	p.Braces("if ("+cond+")", func() { nested(s.Then) })
	if unrolling := p.unrolling; len(s.Else) > 0 {
		p.unrolling = unrolling && !s.Guard
		p.Else(func() { nested(s.Else) })
		p.unrolling = unrolling
	}
}

// likely spells a guard as a chain of branches that are all expected to pass.
func (p *printer) likely(cond *ir.Value) string {
	if cond.Op != ir.OpAnd && cond.Op != ir.OpOr {
		return "!RARELY(!" + p.value(cond) + ")"
	}
	x, y := cond.Args[0], cond.Args[1]
	if cond.Op == ir.OpAnd {
		return p.likely(x) + " && " + p.likely(y)
	}
	// The other way to pass is an empty loop.
	if x.Op != ir.OpAnd {
		x, y = y, x
	}
	return "((" + p.likely(x) + ") || " + p.value(y) + ")"
}

func (p *printer) place(at ir.Place, t *ir.Type) string {
	if at.Var != nil {
		return p.vars[at.Var]
	}
	return memory(t, p.value(at.Addr))
}

// failIf records check's fault when cond holds, with operand giving the text of the values it shows.
func (p *printer) failIf(cond string, check *ir.Check, operand func(*ir.Value) string) {
	p.Braces("if (RARELY("+cond+"))", func() {
		for i, v := range check.Values {
			p.Line("t->values[%d] = %s;", i, toBits(v.Type, operand(v)))
		}
		p.Line("FAIL(%d);", p.sites.Number(check))
	})
}

func stackSize(s *ir.Alloc) (size int64, onStack bool) {
	if s.Count == nil {
		return s.Elem.Size, s.Elem.Size <= maxStackArray && !s.OnHeap()
	}
	size = s.Count.Int() * s.Elem.Size
	return size, !s.OnHeap() && s.Count.IsConst() && s.Count.Bits <= maxStackArray && size <= maxStackArray
}

func (p *printer) alloc(s *ir.Alloc) {
	for row := range ir.Find[*ir.Alloc](p.kernel.Loop) {
		if row.With == s.Result {
			p.Line("release_added(%s);", p.buffers[row])
		}
	}
	size, onStack := stackSize(s)
	if onStack {
		name := p.NewName()
		p.Line("_Alignas(%d) char %s[%d]%s;", map[bool]int{true: cacheLine, false: minRegister}[size >= 4*cacheLine], name, max(size, 1), map[bool]string{false: " = {0}"}[s.Overwritten == p.Bool(true)])
		p.Bind(s.Result, emit.Scalar, name)
		return
	}
	bytes := fmt.Sprint(s.Elem.Size)
	if s.Count != nil {
		bytes += " * (u64)" + p.value(s.Count)
	}
	buffer := p.buffers[s]
	if s.Avoids != nil {
		buffer = fmt.Sprintf("unheld(%s, (ptr[]){%s}, %d)", buffer, strings.Join(p.values(s.Avoids), ", "), len(s.Avoids))
	}
	made := call("zeroed", buffer, bytes, p.value(cmp.Or(s.Overwritten, p.Bool(false))))
	if s.With != nil {
		made = call("added", buffer, bytes)
	}
	name := p.variable("ptr", made)
	p.Line("if (RARELY(!%s)) { t->values[0] = %s; FAIL(%d); }", name, bytes, p.sites.OfAlloc(s))
	p.Bind(s.Result, emit.Scalar, name)
}
