package pass

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// A complex product changes two scalars together, which no Update can. This file deals with those of variables, and rewrites.go with those in memory.

// productBlocks is the most pieces that a loop is cut into for one. The host multiplies their results.
const productBlocks = 1024

// A product is the real and imaginary parts of something that is multiplied in place.
type product struct{ re, im ir.Place }

// splitProducts gives each block of an outermost loop a product of its own. An inner loop that has one becomes plain.
//
//	par i { z *= e }    =>    par b { t = 1; for i in block b { t *= e }; store parts[b], t }; for b { z *= parts[b] }
func splitProducts(u *unit) {
	outermost := outermostParallel(u.fn.Body)
	u.fn.Body = ir.Rewrite(u.fn.Body, func(s ir.Stmt) ir.Block {
		loop := asParallel(s)
		if loop == nil {
			return ir.Block{s}
		}
		products := reducedProducts(loop)
		if loop.Parallel = len(products) == 0; loop.Parallel || !slices.Contains(outermost, loop) {
			return ir.Block{s}
		}
		return u.inBlocks(loop, products)
	})
}

// productsIn returns the statements of loop that write a part of a product.
func productsIn(loop *ir.Loop) map[ir.Stmt]product {
	scope, found := ir.ScopeOf(loop), map[ir.Stmt]product{}
	for s := range ir.Walk(loop) {
		for _, block := range s.Blocks() {
			for i := 1; i < len(*block); i++ {
				re, x := ir.Writes((*block)[i-1])
				im, y := ir.Writes((*block)[i])
				if p := (product{re, im}); x != nil && y != nil && x.Type.IsFloat() && len(x.Args) > 0 && p.isMultiple(x, y, scope) {
					found[(*block)[i-1]], found[(*block)[i]] = p, p
				}
			}
		}
	}
	return found
}

// isMultiple reports whether re + im·i is p times factors that do not depend on it.
func (p product) isMultiple(re, im *ir.Value, scope *ir.Scope) bool {
	source := func(v *ir.Value) ir.Place {
		place, _ := ir.Reads(scope.Defs[v])
		return place
	}
	switch {
	case source(re) == p.re && source(im) == p.im:
		return true
	case re.Op == ir.OpConvert && im.Op == ir.OpConvert:
		return p.isMultiple(re.Args[0], im.Args[0], scope)
	case re.Op != ir.OpSub || im.Op != ir.OpAdd || slices.ContainsFunc(slices.Concat(re.Args, im.Args), func(v *ir.Value) bool { return v.Op != ir.OpMul }):
		return false
	}
	usesP := func(v *ir.Value) bool {
		return v.Contains(func(leaf *ir.Value) bool { return source(leaf) == p.re || source(leaf) == p.im })
	}
	// (a + bi)(c + di) is ac - bd + (ad + bc)i.
	split := func(v *ir.Value) [2]*ir.Value {
		if usesP(v.Args[1]) {
			return [2]*ir.Value{v.Args[1], v.Args[0]}
		}
		return [2]*ir.Value{v.Args[0], v.Args[1]}
	}
	ac, bd, cross := split(re.Args[0]), split(re.Args[1]), [][2]*ir.Value{split(im.Args[0]), split(im.Args[1])}
	return slices.Contains(cross, [2]*ir.Value{ac[0], bd[1]}) && slices.Contains(cross, [2]*ir.Value{bd[0], ac[1]}) &&
		!usesP(ac[1]) && !usesP(bd[1]) && p.isMultiple(ac[0], bd[0], scope)
}

// reducedProducts returns the pairs of variables from outside loop that it multiplies, and uses in no other way.
func reducedProducts(loop *ir.Loop) []product {
	writes, scope := productsIn(loop), ir.ScopeOf(loop)
	var products []product
	for s := range ir.Walk(loop) {
		if p, ok := writes[s]; ok && p.re.Var != nil && p.im.Var != nil && !scope.Declares[p.re.Var] && !slices.Contains(products, p) {
			products = append(products, p)
		}
	}
	return slices.DeleteFunc(products, func(p product) bool {
		for s := range ir.Walk(loop) {
			if place, _ := ir.Writes(s); place == p.re || place == p.im {
				if writes[s] != p {
					return true
				}
			} else if slices.ContainsFunc(s.Operands(), func(operand **ir.Value) bool {
				return (*operand).Contains(func(v *ir.Value) bool {
					read, _ := ir.Reads(scope.Defs[v])
					return read == p.re || read == p.im
				})
			}) {
				return true
			}
		}
		return false
	})
}

func (u *unit) inBlocks(loop *ir.Loop, products []product) ir.Block {
	asUnsigned := func(v *ir.Value) *ir.Value { return u.Convert(ir.Uint, v) }
	trips := u.Select(u.Binary(ir.OpLt, loop.Lo, loop.Hi), asUnsigned(u.Sub(loop.Hi, loop.Lo)), u.Zero(ir.Uint))
	count := u.Binary(ir.OpMin, trips, u.Const(ir.Uint, productBlocks))
	start := func(block *ir.Value) *ir.Value {
		each, spare := u.Binary(ir.OpDiv, trips, count), u.Binary(ir.OpRem, trips, count)
		return u.Convert(ir.Int, u.Add(u.Mul(asUnsigned(block), each), u.Binary(ir.OpMin, asUnsigned(block), spare)))
	}
	n := u.Convert(ir.Int, count)
	blocks := &ir.Loop{Index: u.Result(ir.Int), Lo: u.Int(0), Hi: n, Step: 1, Parallel: true, Sources: loop.Sources}
	gather := &ir.Loop{Index: u.Result(ir.Int), Lo: u.Int(0), Hi: n, Step: 1, Sources: loop.Sources}
	loop.Lo, loop.Hi = u.Add(loop.Lo, start(blocks.Index)), u.Add(loop.Lo, start(u.Add(blocks.Index, u.Int(1))))
	var allocs, finish ir.Block
	for _, p := range products {
		t := p.re.Var.Type
		var parts, totals [2]*ir.Value
		for k, shared := range []*ir.Var{p.re.Var, p.im.Var} {
			own, array := u.newVar(t, shared.Name), &ir.Alloc{Result: u.Leaf(ir.OpFresh, ir.Pointer, ""), Elem: t, Count: n, Pos: loop.Pos()}
			for s := range ir.Walk(loop) {
				if slot := ir.VarOf(s); slot != nil && *slot == shared {
					*slot = own
				}
			}
			allocs, blocks.Body = append(allocs, array), append(blocks.Body, &ir.Decl{Var: own}, &ir.Set{Var: own, Value: u.Float(t, float64(1-k))})
			get, result := u.read(ir.Place{Var: own}, t)
			finish = append(finish, get, &ir.Store{Addr: u.Index(t, array.Result, blocks.Index, n), Value: result, Pos: loop.Pos()})
			load, part := u.read(ir.Place{Addr: u.Index(t, array.Result, gather.Index, n)}, t)
			get, total := u.read(ir.Place{Var: shared}, t)
			gather.Body, parts[k], totals[k] = append(gather.Body, load, get), u.Convert(ir.Float64, part), u.Convert(ir.Float64, total)
		}
		gather.Body = append(gather.Body,
			&ir.Set{Var: p.re.Var, Value: u.Convert(t, u.Sub(u.Mul(totals[0], parts[0]), u.Mul(totals[1], parts[1])))},
			&ir.Set{Var: p.im.Var, Value: u.Convert(t, u.Add(u.Mul(totals[0], parts[1]), u.Mul(totals[1], parts[0])))})
	}
	blocks.Body = slices.Concat(blocks.Body, ir.Block{loop}, finish)
	return append(allocs, blocks, gather)
}
