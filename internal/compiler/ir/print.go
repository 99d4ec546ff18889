package ir

import (
	"fmt"
	"strconv"
	"strings"
)

// String prints the function. Leaves are numbered in order of appearance, so the text is stable.
func (f *Func) String() string {
	p := printer{numbers: map[int]int{}}
	p.nested("func "+f.Name, f.Body)
	return p.out.String()
}

type printer struct {
	out     strings.Builder
	depth   int
	numbers map[int]int
}

// printDepth bounds the nesting of a printed value, since shared operands would be repeated.
const printDepth = 8

func (p *printer) line(format string, args ...any) {
	fmt.Fprintf(&p.out, strings.Repeat("    ", p.depth)+format+"\n", args...)
}

func (p *printer) nested(head string, block Block) {
	p.line("%s {", head)
	p.depth++
	for _, s := range block {
		p.stmt(s)
	}
	p.depth--
	p.line("}")
}

func (p *printer) name(prefix string, id int) string {
	if p.numbers[id] == 0 {
		p.numbers[id] = len(p.numbers) + 1
	}
	return prefix + strconv.Itoa(p.numbers[id])
}

func (p *printer) value(v *Value) string { return p.valueWithin(v, printDepth) }

func (p *printer) valueWithin(v *Value, depth int) string {
	switch {
	case v.IsConst():
		return constantText(v)
	case v.Op == OpVariable:
		return "&" + v.Name
	case v.Op == OpText:
		return strconv.Quote(v.Name)
	case len(v.Args) == 0:
		return p.name("v", v.ID)
	case depth == 0:
		return "..."
	}
	args := make([]string, len(v.Args))
	for i, arg := range v.Args {
		args[i] = p.valueWithin(arg, depth-1)
	}
	head := v.Op.String()
	switch v.Op {
	case OpField:
		return args[0] + "." + strconv.Itoa(v.Field())
	case OpCall:
		head = v.Name
	case OpConvert:
		head = v.Type.String()
	}
	return head + "(" + strings.Join(args, ", ") + ")"
}

func constantText(v *Value) string {
	switch v.Type.Kind {
	case KindBool:
		return strconv.FormatBool(v.IsTrue())
	case KindFloat:
		return strconv.FormatFloat(v.Float(), 'g', -1, 64)
	case KindSigned:
		return strconv.FormatInt(v.Int(), 10)
	case KindPointer:
		return "nil"
	}
	return strconv.FormatUint(v.Bits, 10)
}

func (p *printer) place(at Place) string {
	if at.Var != nil {
		return p.name(at.Var.Name+"_", at.Var.ID)
	}
	return p.value(at.Addr)
}

func (p *printer) optional(prefix string, v *Value) string {
	if v == nil {
		return ""
	}
	return prefix + p.value(v)
}

func (p *printer) stmt(s Stmt) {
	switch s := s.(type) {
	case *Load:
		p.line("%s = load %s%s", p.value(s.Result), p.value(s.Addr), p.optional(" when ", s.When))
	case *Store:
		p.line("store %s, %s", p.value(s.Addr), p.value(s.Value))
	case *Alloc:
		p.line("%s = alloc %s%s%s", p.value(s.Result), s.Elem, p.optional(" * ", s.Count), p.optional(" overwritten if ", s.Overwritten))
	case *Decl:
		p.line("var %s %s", p.place(Place{Var: s.Var}), s.Var.Type)
	case *Get:
		p.line("%s = %s", p.value(s.Result), p.place(Place{Var: s.Var}))
	case *Set:
		p.line("%s = %s", p.place(Place{Var: s.Var}), p.value(s.Value))
	case *Check:
		p.line("check %s", p.value(s.Cond))
	case *Update:
		p.line("update %s %s %s%s", p.place(s.Place), s.Op, p.value(s.Value), map[bool]string{true: " atomic"}[s.Atomic])
	case *Atomic:
		p.line("%s = atomic %s %s %s%s", p.value(s.Result), p.value(s.Addr), s.Op, p.value(s.Value), p.optional(" if ", s.Expected))
	case *Best:
		p.nested(fmt.Sprintf("best %s %+v %s", p.place(s.Key), s.Order, p.value(s.Value)), s.Body)
	case *If:
		p.nested("if "+p.value(s.Cond), s.Then)
		if len(s.Else) > 0 {
			p.nested("else", s.Else)
		}
	case *Labeled:
		p.nested(p.name("L", s.Label.ID), s.Body)
	case *Break:
		p.line("break %s", p.name("L", s.Label.ID))
	case *Loop:
		p.loop(s)
	case *Routine:
		var params []string
		for _, param := range s.Params {
			params = append(params, p.value(param.Leaf)+" = "+p.value(param.First))
		}
		p.nested(fmt.Sprintf("routine %s(%s)", p.name("R", s.Label.ID), strings.Join(params, ", ")), s.Body)
	case *Recur:
		var args []string
		for _, arg := range s.Args {
			args = append(args, p.value(arg))
		}
		p.line("recur %s(%s)", p.name("R", s.Label.ID), strings.Join(args, ", "))
	case *Go:
		p.host(s)
	case *Launch:
		p.nested(fmt.Sprintf("launch rank %d if %s", len(s.Axes()), p.value(s.Guard)), s.Body)
		p.nested("fallback", s.Fallback)
	}
}

func (p *printer) loop(s *Loop) {
	keyword, to, step := "for", " .. ", ""
	if s.Parallel {
		keyword = "par"
	}
	if s.Inclusive {
		to = " ..= "
	}
	if s.Step != 1 {
		step = fmt.Sprint(" by ", s.Step)
	}
	p.nested(fmt.Sprintf("%s %s = %s%s%s", keyword, p.value(s.Index), p.value(s.Lo), p.optional(to, s.Hi), step), s.Body)
}

func (p *printer) host(s *Go) {
	text := "go "
	for _, part := range s.Parts {
		text += part.Text + p.optional("", part.Value)
		if part.Body != nil {
			p.nested(text, *part.Body)
			text = ""
		}
	}
	p.line("%s", text)
}
