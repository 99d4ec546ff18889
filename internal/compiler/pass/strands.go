package pass

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// This file is the part of a machine that writes its kernel, and the host's loop around that. Package strand of the runtime is the other side.
//
//	par strand { for { if next == 0 { stop if out of frames, room or time; pop }; if next == 1 { ... }; ... }; store the top }

const (
	// frameCost is what taking a frame counts for, in iterations of a small loop.
	frameCost = 8
	// strandCost makes each strand worth a thread.
	strandCost = 1 << 18
	// A strand's entry in the table at the start of the words says where its header is, its top, and the end of its room.
	entryWords = 3
	// mostPushed is how many frames a segment may add.
	mostPushed = 2
)

// roundValues are the fields of the runtime's Round.
type roundValues struct {
	frameMemory
	strands, budget, overflowed *ir.Value
	// top and spent belong to a strand, and so does end, that of its room.
	top, spent *ir.Var
	end        *ir.Value
}

// assemble returns the kernel, once all the code has been cut.
func (m *machine) assemble() *ir.Loop {
	m.connect()
	m.findLiveVariables()
	m.layOut()
	m.round = roundValues{
		frameMemory: frameMemory{m.unit, m.Result(ir.Pointer), m.Result(ir.Pointer), m.Result(ir.Int), m.source},
		strands:     m.Result(ir.Int), budget: m.Result(ir.Int), overflowed: m.Result(ir.Bool), top: m.newVar(ir.Int, "top"), spent: m.newVar(ir.Int, "spent"),
	}
	r := m.round
	kernel := m.newLoop(m.Int(0), r.strands, true, []ir.Source{m.source})
	kernel.Strands = true
	entry := m.Mul(kernel.Index, m.Int(entryWords))
	loadHeader, header := r.load(entry, ir.Int)
	loadTop, top := r.load(r.offset(entry, 1), ir.Int)
	loadEnd, end := r.load(r.offset(entry, 2), ir.Int)
	m.round.end = end
	steps := m.when(0, m.pop(r.offset(header, m.headerWords)))
	for _, s := range slices.Backward(m.segments) {
		steps = append(steps, m.when(s.number, m.finish(s))...)
	}
	for _, v := range []*ir.Var{m.next, r.top, r.spent} {
		kernel.Body = append(kernel.Body, &ir.Decl{Var: v})
	}
	run := m.scaffold(nil, m.source)
	run.Body = steps
	getTop, left := m.read(ir.Place{Var: r.top}, ir.Int)
	kernel.Body = slices.Concat(kernel.Body, m.declarations(), ir.Block{loadHeader, loadTop, loadEnd, &ir.Set{Var: r.top, Value: top}},
		m.transfer(r.restore, header, sorted(m.inHeader)), ir.Block{&ir.Labeled{Label: m.stop, Body: ir.Block{run}}},
		m.transfer(r.save, header, sorted(m.inHeader)), ir.Block{getTop, r.store(r.offset(entry, 1), left)})
	return kernel
}

// scaffold returns an empty plain loop from 0, which is endless if hi is nil.
func (u *unit) scaffold(hi *ir.Value, source ir.Source) *ir.Loop {
	loop := u.newLoop(u.Int(0), hi, false, []ir.Source{source})
	loop.Scaffold = true
	return loop
}

func (m *machine) transfer(move func(at *ir.Value, v *ir.Var, start *ir.Value) ir.Block, frame *ir.Value, vars []*ir.Var) (out ir.Block) {
	for _, v := range vars {
		var start *ir.Value
		if m.allocs[v] != nil {
			start = m.allocs[v].Result
		}
		out = append(out, move(m.round.offset(frame, m.slots[v]), v, start)...)
	}
	return out
}

func (m *machine) when(number int64, body ir.Block) ir.Block {
	get, next := m.read(ir.Place{Var: m.next}, ir.Int)
	return ir.Block{get, &ir.If{Cond: m.Binary(ir.OpEq, next, m.Int(number)), Then: body}}
}

func (m *machine) spend(amount *ir.Value) ir.Block {
	get, spent := m.read(ir.Place{Var: m.round.spent}, ir.Int)
	return ir.Block{get, &ir.Set{Var: m.round.spent, Value: m.Add(spent, amount)}}
}

// mustStop returns the condition that the strand is out of time or of room, with its top.
func (m *machine) mustStop() (reads ir.Block, top, cond *ir.Value) {
	r := m.round
	getTop, top := m.read(ir.Place{Var: r.top}, ir.Int)
	getSpent, spent := m.read(ir.Place{Var: r.spent}, ir.Int)
	return ir.Block{getTop, getSpent}, top, m.Or(m.Binary(ir.OpLe, r.budget, spent), m.Binary(ir.OpLt, r.end, r.offset(top, mostPushed*m.frameWords)))
}

func (m *machine) pop(bottom *ir.Value) ir.Block {
	r := m.round
	reads, top, stops := m.mustStop()
	done := m.Or(m.Binary(ir.OpEq, top, bottom), stops)
	frame := r.offset(top, -m.frameWords)
	loadPoint, number := r.load(r.offset(frame, pointWord), ir.Int)
	var choice ir.Block
	for _, p := range m.points {
		body := append(m.resume(p, frame), m.jump(p.target))
		if choice != nil {
			body = ir.Block{&ir.If{Cond: m.Binary(ir.OpEq, number, m.Int(p.number)), Then: body, Else: choice}}
		}
		choice = body
	}
	return slices.Concat(reads, ir.Block{&ir.If{Cond: done, Then: ir.Block{&ir.Break{Label: m.stop}}}},
		m.spend(m.Int(frameCost)), ir.Block{loadPoint, &ir.Set{Var: r.top, Value: frame}}, choice)
}

// resume takes a frame's variables back. A fork stays on the stack while it has more iterations.
func (m *machine) resume(p *point, frame *ir.Value) ir.Block {
	r := m.round
	out := m.transfer(r.restore, frame, m.savedAt(p))
	for _, reduction := range p.reductions {
		if p.kind == startPoint {
			out = append(out, &ir.Set{Var: reduction.Var, Value: reduction.Start(m.Builder)})
		} else {
			out = append(out, m.merge(reduction, r.frameMemory, func(v *ir.Var) *ir.Value { return r.offset(frame, m.slots[v]) })...)
		}
	}
	if p.kind != forkPoint {
		return out
	}
	getLo, lo := m.read(ir.Place{Var: m.lo}, ir.Int)
	getHi, hi := m.read(ir.Place{Var: m.hi}, ir.Int)
	if out = append(out, getLo, getHi); m.homes[p.index] != nil {
		out = append(out, &ir.Set{Var: m.homes[p.index], Value: lo})
	}
	next := m.Add(lo, m.Int(1))
	stay := ir.Block{r.store(r.offset(frame, loWord), next), &ir.Set{Var: r.top, Value: r.offset(frame, m.frameWords)}}
	return append(out, &ir.If{Cond: m.Binary(ir.OpLt, next, hi), Then: stay})
}

// finish fills in what a segment's statements stand for.
func (m *machine) finish(s *segment) ir.Block {
	r := m.round
	return m.withoutExits(ir.Rewrite(m.charge(s.body), func(stmt ir.Stmt) ir.Block {
		if p := m.pushes[stmt]; p != nil {
			return m.saveFrame(p)
		} else if v := m.clears[stmt]; v != nil {
			return r.eachScalar(v, m.allocs[v].Result, m.Int(0), func(t *ir.Type, place ir.Place, _ *ir.Value) ir.Block { return ir.Block{assign(place, m.Zero(t))} })
		}
		return ir.Block{stmt}
	}))
}

// saveFrame lets a call start at once if it can. A team's threads then wait for one another only where the data needs it,
// so those that have finished the caller's loops go on with the part of the call that does not depend on them.
func (m *machine) saveFrame(p *point) ir.Block {
	r := m.round
	reads, top, stops := m.mustStop()
	push := append(ir.Block{r.store(r.offset(top, pointWord), m.Int(p.number)), &ir.Set{Var: r.top, Value: r.offset(top, m.frameWords)}}, m.transfer(r.save, top, m.savedAt(p))...)
	if p.kind != entryPoint {
		return append(reads, push...)
	}
	return append(reads, &ir.If{Cond: stops, Then: push, Else: append(m.spend(m.Int(frameCost)), m.jump(p.target))})
}

// withoutExits turns each break to a label that has been cut away into the choice of a segment.
func (m *machine) withoutExits(body ir.Block) ir.Block {
	end := &ir.Label{ID: m.NextID()}
	body = ir.Rewrite(body, func(stmt ir.Stmt) ir.Block {
		if leave, ok := stmt.(*ir.Break); ok {
			if target, dissolved := m.exits[leave.Label]; dissolved {
				return ir.Block{m.jump(target), &ir.Break{Label: end}}
			}
		}
		return ir.Block{stmt}
	})
	if !slices.Contains(ir.Exits(body...), end) {
		return body
	}
	return ir.Block{&ir.Labeled{Label: end, Body: body}}
}

// charge has the outermost loops count their iterations against the strand's time.
func (m *machine) charge(block ir.Block) (out ir.Block) {
	const most = 1 << 29
	for _, s := range block {
		switch loop, ok := s.(*ir.Loop); {
		case !ok:
			for _, nested := range s.Blocks() {
				*nested = m.charge(*nested)
			}
		case loop.Hi == nil:
			loop.Body = append(m.spend(m.Int(1)), loop.Body...)
		default:
			trips := m.Binary(ir.OpDiv, m.Sub(loop.Hi, loop.Lo), m.Int(loop.Step))
			out = append(out, m.spend(m.Binary(ir.OpMin, m.Binary(ir.OpMax, trips, m.Int(0)), m.Int(most)))...)
		}
		out = append(out, s)
	}
	return out
}

// declarePlan returns the name of a variable that describes the frames to the runtime.
func (m *machine) declarePlan() string {
	rt, number := m.program.Runtime(), func(p *point) int64 {
		if p == nil {
			return 0
		}
		return p.number
	}
	points := []string{"{}"}
	for _, p := range m.points {
		points = append(points, fmt.Sprintf("{Fork: %t, Piece: %t, Then: %d, Start: %d, Merge: %d}", p.kind == forkPoint, p.kind == piecePoint, number(p.then), number(p.start), number(p.merge)))
	}
	name := fmt.Sprint("_sinterStrands", len(m.program.Decls))
	m.program.Decls = append(m.program.Decls, fmt.Sprintf("var %s = %s.StrandPlan{Frame: %d, Header: %d, Pointers: %t, Points: []%[2]s.StrandPoint{\n%[6]s,\n}}",
		name, rt, m.frameWords, m.headerWords, m.holdsPointers, strings.Join(points, ",\n")))
	return name
}

// rounds returns host code that makes the strands with start, and runs launch until none is left.
func (m *machine) rounds(start goCode, launch ir.Stmt) ir.Block {
	r, done := m.round, &ir.Label{ID: m.NextID()}
	strands := fmt.Sprint("_strands", done.ID)
	loop := m.scaffold(nil, m.source)
	loop.Body = append(m.ask(goText(strands+".Next()"), m.source.Pos, r.words, r.pointers, r.length, r.strands, r.budget, r.overflowed),
		&ir.Check{Cond: m.Not(r.overflowed), Format: "runtime error: stack overflow: the calls that this loop has yet to finish take more than 1 GiB, and seem to have no end", Pos: m.source.Pos},
		&ir.If{Cond: m.Binary(ir.OpEq, r.strands, m.Int(0)), Then: ir.Block{&ir.Break{Label: done}}}, launch)
	return ir.Block{&ir.Labeled{Label: done, Body: append(goText(strands+" := ").then(start).at(loop), loop)}}
}
