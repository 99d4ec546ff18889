package pass

import (
	"fmt"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// This file is the part of WatchConflicts that tells a conflict from overlap. A launch compares its
// arguments, their sub-slices and their rows, and runs in order if they overlap. So each access has a
// route, a number for the array that it goes through, and only accesses with equal routes can conflict.

type router struct {
	nest *analysis.Nest
	// defs covers the whole function, so that a row has the same route wherever it was loaded.
	defs map[*ir.Value]ir.Stmt
	rt   string
}

// origin returns the pointer to the array that addr is in.
func (r router) origin(addr *ir.Value) *ir.Value {
	for addr.Op.IsAddress() && (addr.Op != ir.OpSlice || addr.Args[1].Is(0) || !r.nest.IsBase(addr)) {
		addr = addr.Args[0]
	}
	return addr
}

// fixedRoute returns the route of an origin that was not loaded, unless it can change within the nest.
func (r router) fixedRoute(origin *ir.Value) (route int, fixed bool) {
	if get, ok := r.nest.Defs[origin].(*ir.Get); ok {
		return get.Var.ID, !r.nest.Declares[get.Var]
	}
	return origin.ID, origin.Op != ir.OpSelect || !r.nest.Varies(origin)
}

// route returns a Go expression for the route of addr.
func (r router) route(addr *ir.Value) goCode {
	origin := r.origin(addr)
	if load, ok := r.defs[origin].(*ir.Load); ok {
		return goText(r.rt + ".Through(").then(r.route(load.Addr)).text(", ").value(load.Addr).text(")")
	}
	switch route, fixed := r.fixedRoute(origin); {
	case fixed:
		return goText(fmt.Sprint(route))
	case origin.Op == ir.OpSelect:
		return goText(r.rt + ".Select[uint64](").value(origin.Args[0]).
			text(", ").then(r.route(origin.Args[1])).text(", ").then(r.route(origin.Args[2])).text(")")
	}
	return goText(routeVariable(origin.ID))
}

func routeVariable(id int) string { return fmt.Sprint("_route", id) }

// carryRoute returns the code that makes a route follow its pointer through a variable of the nest, if s uses one.
func (r router) carryRoute(s ir.Stmt) goCode {
	slot := ir.VarOf(s)
	if slot == nil || (*slot).Type != ir.Pointer || !r.nest.Declares[*slot] {
		return nil
	}
	const declaration = "var %[1]s uint64 = %[2]s; _ = %[1]s"
	held := routeVariable((*slot).ID)
	switch s := s.(type) {
	case *ir.Decl:
		return goText(fmt.Sprintf(declaration, held, "0"))
	case *ir.Get:
		return goText(fmt.Sprintf(declaration, routeVariable(s.Result.ID), held))
	}
	_, pointer := ir.Writes(s)
	return goText(held + " = ").then(r.route(pointer))
}

// mayShareRoute reports whether two addresses can have equal routes.
func (r router) mayShareRoute(p, q *ir.Value) bool {
	a, knownA := r.outline(p)
	b, knownB := r.outline(q)
	return !knownA || !knownB || a == b
}

// outline spells the route of addr with its indices left out.
func (r router) outline(addr *ir.Value) (text string, known bool) {
	origin := r.origin(addr)
	load, ok := r.defs[origin].(*ir.Load)
	if !ok {
		route, fixed := r.fixedRoute(origin)
		return fmt.Sprint(route), fixed
	}
	text, known = r.outline(load.Addr)
	for holder := load.Addr; holder.Op.IsAddress(); holder = holder.Args[0] {
		if holder.Op == ir.OpField {
			text += fmt.Sprint(".", holder.Field())
		}
	}
	return text + "*", known
}
