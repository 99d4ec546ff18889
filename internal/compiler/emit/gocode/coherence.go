package gocode

import (
	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// This file keeps host code right on a device that has memory of its own and runs behind the host:
// it tells the runtime what the host is about to touch, and waits for a result only where one is needed.

// A read of a Deferred variable is held as what the variable held, which is stale unless its
// companion was nil, and as that companion.
const (
	staleForm emit.Form = iota
	pendingForm
)

// fetchFor announces the memory that s reads or writes.
func (p *printer) fetchFor(s ir.Stmt) {
	if p.serial {
		return
	}
	announce := func(method string, addr *ir.Value, t *ir.Type) {
		// As an integer, the address does not make its variable escape.
		p.Line("_call.%s(uintptr(%s), %s)", method, p.address(addr), p.sizeOf(t))
	}
	if load, ok := s.(*ir.Load); ok && mayBeWrittenOnDevice(load) {
		if load.When == nil {
			announce("Reads", load.Addr, load.Result.Type)
		} else {
			p.Braces("if "+p.value(load.When), func() { announce("Reads", load.Addr, load.Result.Type) })
		}
	} else if place, value := ir.Writes(s); place.Addr != nil {
		if _, reads := ir.Reads(s); reads {
			announce("Reads", place.Addr, value.Type)
		}
		announce("Writes", place.Addr, value.Type)
	}
}

// mayBeWrittenOnDevice relies on a kernel that stores a pointer running on the host.
func mayBeWrittenOnDevice(s *ir.Load) bool {
	return s.Result.Type != ir.Pointer && s.Addr.Root().Op != ir.OpText && !analysis.InHeader(s.Addr)
}

// announce tells the runtime that a new array holds only zeros.
func (p *printer) announce(s *ir.Alloc) {
	base, count, size := p.value(s.Result), p.value(s.Count), p.sizeOf(s.Elem)
	switch borrowed := p.scratch[s] != ""; {
	case borrowed && p.serial:
		p.Line("_call.Touches(%s, %s, %s, false)", base, count, size)
	case !borrowed && !p.serial && !s.Elem.HasPointers && !isSmall(s):
		p.Line("_call.Made(%s, %s, %s)", base, count, size)
	}
}

// shareWith brings up to date what a Go statement can reach.
func (p *printer) shareWith(s *ir.Go) {
	if !s.Contained {
		p.Line("_call.Synchronise()")
		return
	}
	if !s.Compiled && !s.Silent {
		p.Line("_call.Settle()")
	}
	for _, region := range s.Touches {
		p.Line("_call.Touches(%s, %s, %s, %t)", p.value(region.Base), p.value(region.Count), p.sizeOf(region.Elem), region.ReadOnly)
	}
}

// deferredAccess writes what a use of a Deferred variable needs, and reports whether that was all of s.
func (p *printer) deferredAccess(s ir.Stmt) bool {
	slot := ir.VarOf(s)
	if slot == nil || !(*slot).Deferred {
		return false
	}
	v := *slot
	switch s := s.(type) {
	case *ir.Decl:
		p.pending[v] = p.NewName()
		p.Line("var %[1]s *%[2]s\n_ = %[1]s", p.pending[v], p.rt("Pending"))
	case *ir.Get:
		p.Bind(s.Result, staleForm, p.define(p.vars[v]))
		p.Bind(s.Result, pendingForm, p.define(p.pending[v]))
		return true
	case *ir.Set:
		value, pending := p.Lookup(s.Value, staleForm), p.Lookup(s.Value, pendingForm)
		if pending == "" {
			value, pending = p.value(s.Value), "nil"
		}
		p.Line("%s, %s = %s, %s", p.vars[v], p.pending[v], value, pending)
		return true
	default:
		p.Line("if %[2]s != nil { %[1]s, %[2]s = %[3]s, nil }", p.vars[v], p.pending[v], p.fromBits(v.Type, call("_call.Await", p.pending[v])))
	}
	return false
}

// await computes the true value of a read of a Deferred variable.
func (p *printer) await(v *ir.Value) string {
	pending := p.Lookup(v, pendingForm)
	return p.Bind(v, emit.Scalar, p.Define(func(name string) string {
		return name + " := " + p.Lookup(v, staleForm) + "\nif " + pending + " != nil { " + name + " = " + p.fromBits(v.Type, call("_call.Await", pending)) + " }"
	}))
}

func isSmall(s *ir.Alloc) bool {
	return s.Count == nil || s.Count.IsConst() && s.Count.Int()*s.Elem.Size <= smallArray
}
