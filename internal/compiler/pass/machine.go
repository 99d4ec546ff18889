package pass

import (
	"maps"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// A machine is a kernel that can stop and go on later, on any thread. unfoldRecursion, aggregate and Gather each make one.
//
// This file cuts the kernel's code into segments wherever it may stop. What is left to do is then a stack of frames, each of which
// names the point where it goes on. registers.go finds what the frames must hold, and strands.go writes the loop that runs them.
type machine struct {
	*unit
	source ir.Source
	// scope and effects are those of the kernel as it was.
	scope   *ir.Scope
	effects *analysis.Effects
	// isCut reports whether a statement is, or holds, a place to stop.
	isCut func(ir.Stmt) bool
	// onChild, if set, takes the place of frames for a parallel loop.
	onChild func(loop *ir.Loop, then *segment) ir.Block
	// limits gives, for a loop that is shared out in pieces, the sizes that decide how.
	limits map[*ir.Loop]pieceLimits
	// hits gives, for a variable that such a loop may assign, the one that says whether it has.
	hits map[*ir.Var]*ir.Var
	// marks holds the statements that already set one.
	marks map[ir.Stmt]bool
	// segments are in reverse order of the source.
	segments []*segment
	points   []*point
	// pushes holds the statements that stand in for the saving of a frame.
	pushes map[ir.Stmt]*point
	// pushedAt gives the point of each parallel loop that is cut.
	pushedAt map[*ir.Loop]*point
	exits    map[*ir.Label]*segment
	routines map[*ir.Label]*ir.Routine
	entries  map[*ir.Label]*point
	// open are the routines around the statement that is being cut.
	open []*ir.Routine
	// next holds the number of the segment to run. lo, hi and grain are a frame's range, and the least piece of it.
	next, lo, hi, grain *ir.Var
	// stop ends a strand's round.
	stop  *ir.Label
	notes []string
	registers
	round roundValues
}

type pieceLimits struct{ threshold, grain *ir.Value }

// A segment is code that runs to its end. A nil one stands for taking the next frame.
type segment struct {
	number int64
	body   ir.Block
	live   varSet
}

type varSet = map[*ir.Var]bool

// A point is where a frame goes on.
type point struct {
	number int64
	kind   pointKind
	target *segment
	// index is the leaf for the iteration of a fork.
	index *ir.Value
	// shared holds the variables that change while the frame waits, and so stay out of it. It has those in kept even if its target does not use them.
	shared, kept varSet
	// then follows a fork or a piece, and start and merge look after its reductions. Each may be nil.
	then, start, merge *point
	reductions         []analysis.Reduction
}

type pointKind int

const (
	// plainPoint waits for all the frames above it.
	plainPoint pointKind = iota
	// entryPoint starts a call. It has a frame only if the strand must stop there.
	entryPoint
	// forkPoint is the rest of a parallel loop, an iteration at a time, and piecePoint a part of one that runs at once.
	forkPoint
	piecePoint
	// startPoint readies a strand that has taken over some iterations, and mergePoint adds in what it found.
	startPoint
	mergePoint
)

func (u *unit) newMachine(kernel *ir.Loop, maxArray int64, isCut func(ir.Stmt) bool) *machine {
	m := &machine{
		unit: u, source: kernel.Sources[0], scope: ir.ScopeOf(kernel), effects: analysis.EffectsOf(kernel), isCut: isCut,
		pushes: map[ir.Stmt]*point{}, pushedAt: map[*ir.Loop]*point{}, exits: map[*ir.Label]*segment{},
		routines: map[*ir.Label]*ir.Routine{}, entries: map[*ir.Label]*point{}, hits: map[*ir.Var]*ir.Var{}, marks: map[ir.Stmt]bool{}, stop: &ir.Label{ID: u.NextID()},
		next: u.newVar(ir.Int, "next"), lo: u.newVar(ir.Int, "lo"), hi: u.newVar(ir.Int, "hi"), grain: u.newVar(ir.Int, "grain"),
	}
	for routine := range ir.Find[*ir.Routine](kernel) {
		m.routines[routine.Label] = routine
	}
	m.findArrays(kernel, maxArray)
	return m
}

func (m *machine) newSegment() *segment { return &segment{number: int64(m.NextID())} }

func (m *machine) fill(s *segment, body ir.Block) *segment {
	s.body, m.segments = body, append(m.segments, s)
	return s
}

func (m *machine) newPoint(kind pointKind, target *segment, shared varSet) *point {
	m.points = append(m.points, &point{number: int64(len(m.points) + 1), kind: kind, target: target, shared: shared, kept: varSet{}})
	return m.points[len(m.points)-1]
}

func (m *machine) jump(to *segment) ir.Stmt {
	if to == nil {
		return &ir.Set{Var: m.next, Value: m.Int(0)}
	}
	return &ir.Set{Var: m.next, Value: m.Int(to.number)}
}

func (m *machine) push(p *point) ir.Block {
	if p == nil {
		return nil
	}
	standIn := &ir.If{Cond: m.Bool(true)}
	m.pushes[standIn] = p
	return ir.Block{standIn}
}

// waiting returns the point that goes on at then, or nil if there is nothing to do there.
func (m *machine) waiting(then *segment, shared varSet) *point {
	if then == nil {
		return nil
	}
	return m.newPoint(plainPoint, then, shared)
}

// cut returns the part of block that runs at once. It ends by choosing the next segment, which in the end is then.
func (m *machine) cut(block ir.Block, then *segment) ir.Block {
	at := slices.IndexFunc(block, m.isCut)
	if at < 0 && ir.Terminates(block) {
		return block
	} else if at < 0 {
		return append(slices.Clip(block), m.jump(then))
	}
	rest := block[at+1:]
	if leave := finalStmt[*ir.Break](rest); leave != nil && len(rest) == 1 {
		then = m.exits[leave.Label]
	} else if len(rest) > 0 {
		then = m.fill(m.newSegment(), m.cut(rest, then))
	}
	return slices.Concat(block[:at], m.cutStatement(block[at], then))
}

func (m *machine) cutStatement(s ir.Stmt, then *segment) ir.Block {
	switch s := s.(type) {
	case *ir.If:
		otherwise := m.cut(s.Else, then)
		return ir.Block{&ir.If{Cond: s.Cond, Then: m.cut(s.Then, then), Else: otherwise}}
	case *ir.Labeled:
		m.exits[s.Label] = then
		return m.cut(s.Body, then)
	case *ir.Routine:
		entry := m.newPoint(entryPoint, m.newSegment(), m.changedBy(s))
		m.entries[s.Label], m.open = entry, append(m.open, s)
		m.fill(entry.target, m.cut(s.Body, nil))
		m.open = m.open[:len(m.open)-1]
		var args []*ir.Value
		for _, param := range s.Params {
			args = append(args, param.First)
		}
		return m.call(s, args, m.waiting(then, entry.shared))
	case *ir.Recur:
		return m.recur(s, then)
	}
	switch loop := s.(*ir.Loop); {
	case loop.Axis > 0:
		return m.cut(loop.Body, nil)
	case !loop.Parallel:
		return m.cutPlainLoop(loop, then)
	case m.onChild != nil:
		return m.onChild(loop, then)
	case m.limits == nil && len(m.changedBy(loop)) > 0:
		m.notes = append(m.notes, "the iterations of the loop at "+m.report.Place(loop.Pos())+" stay in one strand, because they change a variable of their caller's")
		return m.cutPlainLoop(loop, then)
	default:
		return m.cutParallelLoop(loop, then)
	}
}

func (m *machine) recur(call *ir.Recur, then *segment) ir.Block {
	routine, shared := m.routines[call.Label], m.entries[call.Label].shared
	// The routines in between count on variables of this run, which the new one will set up for itself.
	kept := varSet{}
	for _, between := range m.open[slices.Index(m.open, routine)+1:] {
		maps.Copy(kept, m.entries[between.Label].shared)
	}
	maps.DeleteFunc(kept, func(v *ir.Var, _ bool) bool { return shared[v] })
	back := m.waiting(then, shared)
	if len(kept) > 0 && back == nil {
		back = m.newPoint(plainPoint, nil, shared)
	}
	if back != nil {
		back.kept = kept
	}
	return m.call(routine, call.Args, back)
}

func (m *machine) call(routine *ir.Routine, args []*ir.Value, back *point) ir.Block {
	out := m.push(back)
	for i, param := range routine.Params {
		out = append(out, &ir.Set{Var: m.home(param.Leaf), Value: args[i]})
	}
	return append(append(out, m.jump(nil)), m.push(m.entries[routine.Label])...)
}

func (m *machine) cutPlainLoop(loop *ir.Loop, then *segment) ir.Block {
	head, counter := m.newSegment(), m.home(loop.Index)
	step := m.fill(m.newSegment(), ir.Block{&ir.Set{Var: counter, Value: m.Add(loop.Index, m.Int(loop.Step))}, m.jump(head)})
	body := m.cut(loop.Body, step)
	if loop.Hi != nil {
		rest := *loop
		rest.Lo = loop.Index
		body = ir.Block{&ir.If{Cond: m.isEmpty(&rest), Then: ir.Block{m.jump(then)}, Else: body}}
	}
	return ir.Block{&ir.Set{Var: counter, Value: loop.Lo}, m.jump(m.fill(head, body))}
}

func (m *machine) cutParallelLoop(loop *ir.Loop, then *segment) ir.Block {
	var p *point
	reductions := m.reductionsOf(loop)
	out := ir.Block{&ir.Set{Var: m.lo, Value: loop.Lo}, &ir.Set{Var: m.hi, Value: loop.Hi}}
	var pause ir.Block
	if slices.ContainsFunc(loop.Body, m.isCut) {
		p = m.fork(loop)
	} else {
		p, out = m.piece(loop), append(out, &ir.Set{Var: m.grain, Value: m.limits[loop].grain})
		pause = ir.Block{&ir.If{Cond: m.exceeds(loop, m.limits[loop].threshold), Then: ir.Block{&ir.Break{Label: m.stop}}}}
	}
	if m.pushedAt[loop], p.then = p, m.waiting(then, p.shared); len(reductions) > 0 {
		p.start, p.merge = m.newPoint(startPoint, nil, p.shared), m.newPoint(mergePoint, nil, p.shared)
		p.start.reductions, p.merge.reductions = reductions, reductions
	}
	out = slices.Concat(m.push(p.then), out, m.push(p), pause, ir.Block{m.jump(nil)})
	return ir.Block{&ir.If{Cond: m.isEmpty(loop), Then: ir.Block{m.jump(then)}, Else: out}}
}

func (u *unit) exceeds(loop *ir.Loop, count *ir.Value) *ir.Value {
	return u.Binary(ir.OpLt, count, u.Sub(loop.Hi, loop.Lo))
}

func (m *machine) fork(loop *ir.Loop) *point {
	p := m.newPoint(forkPoint, m.newSegment(), m.changedBy(loop))
	p.index, p.kept = loop.Index, varSet{m.lo: true, m.hi: true}
	m.fill(p.target, m.cut(loop.Body, nil))
	return p
}

func (m *machine) piece(loop *ir.Loop) *point {
	part := *loop
	getLo, lo := m.read(ir.Place{Var: m.lo}, ir.Int)
	getHi, hi := m.read(ir.Place{Var: m.hi}, ir.Int)
	part.Lo, part.Hi = lo, hi
	p := m.newPoint(piecePoint, m.fill(m.newSegment(), ir.Block{getLo, getHi, &part, m.jump(nil)}), m.changedBy(loop))
	p.kept = varSet{m.grain: true}
	return p
}

// changedBy returns the kernel's variables from outside s that running it may change.
func (m *machine) changedBy(s ir.Stmt) varSet {
	changed, scope := varSet{}, ir.ScopeOf(s)
	for inner := range ir.Walk(s) {
		place, value := ir.Writes(inner)
		if call, ok := inner.(*ir.Recur); ok && m.entries[call.Label] != nil {
			maps.Copy(changed, m.entries[call.Label].shared)
		} else if place.Var != nil && m.scope.Declares[place.Var] {
			changed[place.Var] = true
		} else if value != nil && place.Addr != nil {
			maps.Copy(changed, m.arraysIn(place.Addr))
		}
	}
	maps.DeleteFunc(changed, func(v *ir.Var, _ bool) bool {
		return scope.Declares[v] || m.allocs[v] != nil && scope.Varies(m.allocs[v].Result)
	})
	return changed
}
