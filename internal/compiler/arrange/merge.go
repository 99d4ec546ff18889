package arrange

import (
	"maps"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// A merger is the part of jam that makes one body out of copies for different iterations.
type merger struct {
	*arranger
	replaced, normal ir.Substitution
}

type sharedLoad struct {
	addr, when *ir.Value
	of         *ir.Type
}

// loaded is the result of a load, and the copy that made it.
type loaded struct {
	result *ir.Value
	copy   int
}

// merge takes the copies in turn, as far as each loop that they can run together.
func (m *merger) merge(copies []ir.Block, loads map[sharedLoad]loaded) (out ir.Block) {
	for start, end := 0, 0; start < len(copies[0]); start = end + 1 {
		for end = start; end < len(copies[0]) && !isCountedLoop(copies[0][end]); {
			end++
		}
		for i, block := range copies {
			for _, s := range block[start:end] {
				if m.substitute(s); !m.share(s, i, loads) {
					out = append(out, s)
				}
			}
		}
		if end < len(copies[0]) {
			out = append(out, m.mergeLoops(copies, end, loads)...)
		}
	}
	return out
}

func isCountedLoop(s ir.Stmt) bool {
	loop, ok := s.(*ir.Loop)
	return ok && loop.Hi != nil && len(ir.Exits(loop)) == 0
}

func (m *merger) substitute(stmts ...ir.Stmt) {
	for s := range ir.Walk(stmts...) {
		for _, operand := range s.Operands() {
			*operand = m.Substitute(*operand, m.replaced)
		}
	}
}

func (m *merger) mergeLoops(copies []ir.Block, at int, loads map[sharedLoad]loaded) ir.Block {
	var loops ir.Block
	var bodies []ir.Block
	first, alike := copies[0][at].(*ir.Loop), true
	for _, block := range copies {
		loop := block[at].(*ir.Loop)
		loop.Lo, loop.Hi = m.Substitute(loop.Lo, m.replaced), m.Substitute(loop.Hi, m.replaced)
		loops, bodies, alike = append(loops, loop), append(bodies, loop.Body), alike && loop.Lo == first.Lo && loop.Hi == first.Hi
	}
	if !alike {
		m.substitute(loops...)
		return loops
	}
	for _, loop := range loops[1:] {
		m.replaced[loop.(*ir.Loop).Index] = first.Index
	}
	first.Body = m.merge(bodies, maps.Clone(loads))
	return ir.Block{first}
}

// share reports whether another iteration has made the load s already. If two of them read an element, neither writes it.
func (m *merger) share(s ir.Stmt, copy int, loads map[sharedLoad]loaded) bool {
	load, ok := s.(*ir.Load)
	if !ok {
		return false
	}
	key := sharedLoad{m.normalise(load.Addr, m.normal), m.normalise(load.When, m.normal), load.Result.Type}
	known, ok := loads[key]
	if ok && known.copy != copy {
		m.replaced[load.Result] = known.result
		return true
	}
	loads[key] = loaded{load.Result, copy}
	return false
}

// normalise spells equal indices alike. It remembers them in normal.
func (t *arranger) normalise(v *ir.Value, normal ir.Substitution) *ir.Value {
	if v == nil || len(v.Args) == 0 {
		return v
	} else if known := normal[v]; known != nil {
		return known
	}
	operands := ir.Substitution{}
	for _, arg := range v.Args {
		operands[arg] = t.normalise(arg, normal)
	}
	result := t.Substitute(v, operands)
	if result.Type == ir.Int && slices.Contains([]ir.Op{ir.OpAdd, ir.OpSub, ir.OpMul}, result.Op) {
		result = analysis.PolyOf(t.Builder, result).Value(t.Builder)
	}
	normal[v] = result
	return result
}
