package front

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// atomicOps lists the operations by how their names start.
var atomicOps = map[string]ir.Op{
	"Add": ir.OpAdd, "And": ir.OpAnd, "Or": ir.OpOr, "Load": ir.OpOr,
	"Store": ir.OpAssign, "Swap": ir.OpAssign, "CompareAndSwap": ir.OpAssign,
}

// atomic lowers a call of a function or method of sync/atomic inside a par loop.
func (l *lowerer) atomic(pos token.Pos, c *callee, args []ref) []ref {
	if c.receiver != nil {
		args = slices.Insert(slices.Clone(args), 0, *c.receiver)
	}
	cell, name := l.dereference(pos, args[0]), c.fn.Name()
	if wrapper, ok := cell.typ.Underlying().(*types.Struct); ok {
		// Each of the package's types keeps its value in its last field.
		cell = l.field(pos, cell, wrapper.NumFields()-1)
	}
	if !isBasic(cell.typ, types.IsInteger) {
		l.refuse(pos, "atomic pointers and values cannot be used inside a par loop", "use an atomic integer that holds an index")
	}
	t := l.layout(cell.typ)
	s := &ir.Atomic{Result: l.Result(t), Addr: cell.addr, Value: l.Zero(t), Pos: l.userPos(pos)}
	for prefix, op := range atomicOps {
		if strings.HasPrefix(name, prefix) {
			name, s.Op = prefix, op
		}
	}
	operand := func(arg ref) *ir.Value {
		v := l.leaves(pos, arg)[0]
		if v.Type == ir.Bool {
			return l.Select(v, l.Const(t, 1), l.Zero(t))
		}
		return v
	}
	if name != "Load" {
		s.Value = operand(args[len(args)-1])
	}
	if name == "CompareAndSwap" {
		s.Expected = operand(args[1])
	}
	l.emit(s)
	if name == "Store" {
		return nil
	}
	result, resultType := s.Result, c.fn.Signature().Results().At(0).Type()
	switch {
	case name == "Add":
		result = l.Add(result, s.Value)
	case name == "CompareAndSwap":
		result = l.Binary(ir.OpEq, result, s.Expected)
	case isBasic(resultType, types.IsBoolean):
		result = l.Binary(ir.OpNe, result, l.Zero(t))
	}
	return []ref{scalars(resultType, result)}
}
