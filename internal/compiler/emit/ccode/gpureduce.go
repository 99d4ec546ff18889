package ccode

import (
	"fmt"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// Threads take their iterations in turns, so the order in which their parts of a reduction meet is not
// the program's. A reduction that depends on it carries a hit: the position at which it was last
// assigned, or 0. The tree in which the parts meet depends only on the shape of the launch.

// A holder is the text of one part of a reduction.
type holder struct{ value, hit string }

type holders map[*ir.Var]holder

// start gives the thread a part of its own.
func (p *gpuPrinter) start(r analysis.Reduction) {
	if p.vars[r.Var] = p.variable(scalarType(r.Type), p.value(r.Start(p.Builder))); r.HasHit() {
		p.hits[r.Var] = p.variable("u64", "0")
	}
}

func (p *gpuPrinter) holders(reductions []analysis.Reduction) holders {
	all := holders{}
	for _, r := range reductions {
		all[r.Var] = holder{p.vars[r.Var], p.hits[r.Var]}
	}
	return all
}

// words lists the thread's parts, in the order of a kernel's results.
func (p *gpuPrinter) words(reductions []analysis.Reduction) []sharedValue {
	var words []sharedValue
	for _, r := range reductions {
		if words = append(words, sharedValue{p.vars[r.Var], r.Type}); r.HasHit() {
			words = append(words, sharedValue{p.hits[r.Var], ir.Uint64})
		}
	}
	return words
}

// read defines the parts whose words lie where word says.
func (p *gpuPrinter) read(reductions []analysis.Reduction, word func(int) string) holders {
	all, at := holders{}, 0
	for _, r := range reductions {
		h := holder{value: p.define(scalarType(r.Type), fromBits(r.Type, word(at)))}
		if at++; r.HasHit() {
			h.hit = p.define("u64", word(at))
			at++
		}
		all[r.Var] = h
	}
	return all
}

// combine folds other into the thread's own. wins says when an assignment replaces the thread's, and with what hit.
func (p *gpuPrinter) combine(reductions []analysis.Reduction, other holders, wins func(analysis.Reduction) (cond, hit string)) {
	for _, r := range reductions {
		if r.Op != ir.OpAssign {
			operand := p.Result(r.Type)
			p.Bind(operand, emit.Scalar, other[r.Var].value)
			p.Line("%s = %s;", p.vars[r.Var], p.combined(r.Op, p.vars[r.Var], operand))
		} else if r.HasHit() {
			cond, hit := wins(r)
			p.Braces("if ("+cond+")", func() {
				for _, place := range append([]ir.Place{r.Place}, r.With...) {
					p.Line("%s = %s;", p.vars[place.Var], other[place.Var].value)
				}
				if p.hits[r.Var] != "" {
					p.Line("%s = %s;", p.hits[r.Var], hit)
				}
			})
		}
	}
}

// merge takes in another thread's parts.
func (p *gpuPrinter) merge(reductions []analysis.Reduction, other holders) {
	p.combine(reductions, other, func(r analysis.Reduction) (cond, hit string) {
		mine, theirs := holder{p.vars[r.Var], p.hits[r.Var]}, other[r.Var]
		if r.Order == nil {
			return theirs.hit + " > " + mine.hit, theirs.hit
		}
		strictly, tie := emit.Beats(ir.Order{Greatest: r.Order.Greatest}), map[bool]string{false: "<", true: ">"}[r.Order.Ties]
		return fmt.Sprintf("%[1]s != 0 && (%[2]s == 0 || %[3]s %[5]s %[4]s || (%[3]s == %[4]s && %[1]s %[6]s %[2]s))",
			theirs.hit, mine.hit, theirs.value, mine.value, strictly, tie), theirs.hit
	})
}

// apply takes in the total of a loop that comes after all that the thread's variables hold.
func (p *gpuPrinter) apply(reductions []analysis.Reduction, total holders) {
	p.combine(reductions, total, func(r analysis.Reduction) (cond, hit string) {
		if cond = total[r.Var].hit + " != 0"; r.Order != nil {
			cond += fmt.Sprintf(" && %s %s %s", total[r.Var].value, emit.Beats(*r.Order), p.vars[r.Var])
		}
		return cond, p.position
	})
}

// mergeGroup leaves the total of the group's parts in each of its threads.
func (p *gpuPrinter) mergeGroup(reductions []analysis.Reduction) {
	words := p.words(reductions)
	p.form.Exchange = max(p.form.Exchange, len(words))
	slot := func(word int, thread string) string { return fmt.Sprintf("EXCHANGE(%d * THREADS + %s)", word, thread) }
	offer := func() {
		for i, w := range words {
			p.Line("%s = %s;", slot(i, "THREAD"), toBits(w.t, w.name))
		}
	}
	p.Line("BARRIER();")
	offer()
	gap := p.NewName()
	p.Braces(fmt.Sprintf("for (u32 %[1]s = THREADS / 2; %[1]s > 0; %[1]s /= 2)", gap), func() {
		p.Line("BARRIER();")
		p.Braces("if (THREAD < "+gap+")", func() {
			p.merge(reductions, p.read(reductions, func(i int) string { return slot(i, "THREAD + "+gap) }))
			offer()
		})
	})
	p.Line("BARRIER();")
	for i, w := range words {
		p.Line("%s = %s;", w.name, fromBits(w.t, slot(i, "0")))
	}
}

// finishReductions has each group publish its total, and the last to do so add them all to the
// starting values in slots. No group waits for another.
func (p *gpuPrinter) finishReductions(slots []string) {
	var reductions []analysis.Reduction
	for _, r := range p.kernel.Results {
		reductions = append(reductions, r.Reduction)
	}
	partial := func(word int, group string) string { return fmt.Sprintf("%d * GROUPS + %s", word, group) }
	p.mergeGroup(reductions)
	last := p.variable("u32", "0")
	p.Braces("if (THREAD == 0)", func() {
		for i, w := range p.words(reductions) {
			p.Line("PUBLISH(%s, %s);", partial(i, "GROUP"), toBits(w.t, w.name))
		}
		p.Line("%s = ARRIVE_LAST();", last)
	})
	p.broadcast(sharedValue{last, ir.Uint32})
	p.Braces("if ("+last+")", func() {
		for _, r := range reductions {
			p.start(r)
		}
		group := p.NewName()
		p.Braces(fmt.Sprintf("for (u32 %[1]s = THREAD; %[1]s < GROUPS; %[1]s += THREADS)", group), func() {
			p.merge(reductions, p.read(reductions, func(i int) string { return call("PUBLISHED", partial(i, group)) }))
		})
		p.mergeGroup(reductions)
		p.Braces("if (THREAD == 0)", func() {
			total := p.holders(reductions)
			for _, r := range p.kernel.Results {
				p.vars[r.Var], p.hits[r.Var] = p.variable(scalarType(r.Type), fromBits(r.Type, slots[r.Word])), ""
			}
			p.apply(reductions, total)
			for _, r := range p.kernel.Results {
				if p.Line("RESULT(%d) = %s;", r.Word, toBits(r.Type, p.vars[r.Var])); r.HitWord > 0 {
					p.Line("RESULT(%d) = %s != 0;", r.HitWord, total[r.Var].hit)
				}
			}
		})
	})
}
