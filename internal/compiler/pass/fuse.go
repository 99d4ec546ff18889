package pass

import (
	"slices"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// fuse turns each run of parallel loops on the host into one launch, moving the scalar code between
// them out of the way. The launch falls back to a launch per loop, and each of those to plain order.
//
//	par i = 0 .. n { a }         x = y
//	x = y                  =>    launch if n == m { par i = 0 .. n { a; b } }
//	par j = 0 .. m { b }         fallback { launch { par i { a } } ...; launch { par j { b } } ... }
func fuse(u *unit) {
	f := &fuser{unit: u, extents: relateExtents(u)}
	f.analyse = func(candidate *ir.Loop, _ ...ir.Block) *analysis.Nest { return analysis.NestOf(u.Builder, candidate) }
	f.finish = f.launch
	f.hostBlock(&u.fn.Body)
}

// fuseInnerLoops does the same for the parallel loops inside each kernel, where that needs no new guard
// or the launch has unfused launches to fall back on.
func fuseInnerLoops(u *unit) {
	extents := relateExtents(u)
	for _, launch := range u.launches() {
		f := &fuser{unit: u, extents: extents, within: launch}
		f.finish = func(g *group) ir.Block {
			launch.Guard = u.All(launch.Guard, g.guard)
			return ir.Block{g.fused}
		}
		f.kernelBlock(&launch.Loop().Body)
	}
}

type fuser struct {
	*unit
	extents *extentClasses
	// within is the launch whose inner loops are being fused, or nil on the host.
	within *ir.Launch
	// analyse returns the accesses as they would be with a candidate loop in place, after prelude.
	analyse func(candidate *ir.Loop, prelude ...ir.Block) *analysis.Nest
	finish  func(*group) ir.Block
}

// A group is loops that will run as one, and the statements from between them.
type group struct {
	// members are the original loops and the checks between them, which the guard now covers.
	before, members, after ir.Block
	fused                  *ir.Loop
	guard                  *ir.Value
	notes                  []string
}

func (f *fuser) hostBlock(block *ir.Block) {
	for _, s := range *block {
		if _, launch := s.(*ir.Launch); !launch && asParallel(s) == nil {
			for _, nested := range s.Blocks() {
				f.hostBlock(nested)
			}
		}
	}
	*block = f.sequence(*block)
}

func (f *fuser) kernelBlock(block *ir.Block) {
	original := *block
	f.analyse = func(candidate *ir.Loop, prelude ...ir.Block) *analysis.Nest {
		*block = append(slices.Concat(prelude...), candidate)
		defer func() { *block = original }()
		return analysis.NestOf(f.Builder, f.within.Loop())
	}
	*block = f.sequence(original)
	for _, s := range *block {
		for _, nested := range s.Blocks() {
			f.kernelBlock(nested)
		}
	}
}

func asParallel(s ir.Stmt) *ir.Loop {
	if loop, ok := s.(*ir.Loop); ok && loop.Parallel {
		return loop
	}
	return nil
}

func (f *fuser) sequence(rest ir.Block) ir.Block {
	var out ir.Block
	var notes []string
	for len(rest) > 0 {
		first := asParallel(rest[0])
		if first == nil {
			out, rest = append(out, rest[0]), rest[1:]
			continue
		}
		g := new(f.groupOf(first))
		g.notes = notes
		rest, notes = f.grow(g, rest[1:], out)
		out = append(out, slices.Concat(g.before, f.finish(g), g.after)...)
	}
	return out
}

// grow adds as many of the following loops to g as it can. It returns what is left, and why it stopped.
func (f *fuser) grow(g *group, rest, prelude ir.Block) (ir.Block, []string) {
	// shorter is the group without its last loop, and restOfShorter what followed it then.
	var shorter group
	var restOfShorter ir.Block
	for {
		at := slices.IndexFunc(rest, func(s ir.Stmt) bool { return asParallel(s) != nil })
		if at < 0 {
			return rest, nil
		}
		next := asParallel(rest[at])
		longer, obstacle := f.extended(*g, rest[:at], next, prelude)
		if obstacle == "" {
			shorter, restOfShorter = *g, rest
			*g, rest = longer, rest[at+1:]
			continue
		}
		last := asParallel(g.members[len(g.members)-1])
		if f.within == nil && shorter.fused != nil && f.sharedArrays(last, next) > f.sharedArrays(last, shorter.fused) {
			if _, why := f.extended(f.groupOf(last), rest[:at], next, nil); why == "" {
				*g, rest, obstacle = shorter, restOfShorter, "it shares more arrays with the loop that follows"
			}
		}
		previous := g.fused.Sources[len(g.fused.Sources)-1]
		return rest, []string{notFused + f.placeOf(previous) + ": " + obstacle}
	}
}

const notFused = "not fused with the loop at "

func isAboutFusion(note string) bool { return strings.HasPrefix(note, notFused) }

// placeOf tells a helper's loop from its other copies.
func (f *fuser) placeOf(source ir.Source) string {
	if len(source.Calls) == 0 {
		return f.report.Place(source.Pos)
	}
	return f.report.Place(source.Pos) + " (called from " + f.report.Place(source.Calls[0]) + ")"
}

func (f *fuser) groupOf(loop *ir.Loop) group {
	return group{members: ir.Block{loop}, fused: loop, guard: f.Bool(true)}
}

// extended returns g with the statements between it and next moved aside and next joined, or what prevents that.
func (f *fuser) extended(g group, between ir.Block, next *ir.Loop, prelude ir.Block) (group, string) {
	if f.fn.Recovers && (ir.Has[*ir.Check](g.members...) || ir.Has[*ir.Check](next)) {
		return g, "the function recovers from panics, and would see how far each loop had got"
	}
	for _, s := range between {
		if obstacle := f.moveAside(&g, s); obstacle != "" {
			return g, obstacle
		}
	}
	obstacle := f.join(&g, next, prelude)
	return g, obstacle
}

// moveAside puts s before or after the group, or says why it can go to neither place.
func (f *fuser) moveAside(g *group, s ir.Stmt) string {
	effects, where := analysis.EffectsOf(s), f.report.Place(ir.PositionOf(s))
	_, check := s.(*ir.Check)
	switch {
	case effects.Opaque:
		return "the host code at " + where + " runs between them"
	case len(ir.Exits(s)) > 0:
		return "control may leave between them"
	case ir.HasParallel(s):
		return "the loop at " + where + " runs between them"
	}
	late := dependsOn(s, ir.ScopeOf(g.after...)) || effects.Conflicts(analysis.EffectsOf(slices.Concat(g.members, g.after)...))
	switch {
	case check && !late && f.within == nil:
		// If it fails, the fallback fails at the same point as plain Go.
		g.members, g.guard = append(slices.Clip(g.members), s), f.All(g.guard, s.(*ir.Check).Cond)
	case !late && (f.within != nil || f.runsEarly(g, s)):
		g.before = append(slices.Clip(g.before), s)
	case ir.Has[*ir.Check](s):
		return "the check at " + where + " must run between them"
	default:
		g.after = append(slices.Clip(g.after), s)
	}
	return ""
}

// runsEarly reports whether s can run ahead of the group without failing or relying on its checks.
func (f *fuser) runsEarly(g *group, s ir.Stmt) bool {
	effects := analysis.EffectsOf(s)
	checked := slices.ContainsFunc(g.members, func(member ir.Stmt) bool { _, check := member.(*ir.Check); return check })
	if load, ok := s.(*ir.Load); ok && checked {
		return load.Addr.Root().Op != ir.OpFresh && f.speculate(load)
	}
	return !ir.Has[*ir.Check](s) && !ir.Has[*ir.Loop](s) && (!checked || len(effects.Loads)+len(effects.Stores) == 0)
}

// join adds next to the group, or says why not.
func (f *fuser) join(g *group, next *ir.Loop, prelude ir.Block) string {
	if dependsOn(next, ir.ScopeOf(g.after...)) || analysis.EffectsOf(next).Conflicts(analysis.EffectsOf(g.after...)) {
		return "it needs a result of that loop"
	}
	sameRange, obstacle := f.extents.sameRange(g.fused, next)
	if obstacle != "" {
		return obstacle
	}
	// The members stay as they are, for the fallback. Later candidates share the copies made so far.
	candidate := new(*g.fused)
	if g.fused == g.members[0] {
		candidate = f.cloneLoop(g.fused)
	}
	later := f.Clone(next.Body, ir.Substitution{next.Index: candidate.Index})
	candidate.Body = slices.Concat(candidate.Body, later)
	candidate.Sources = slices.Concat(g.fused.Sources, next.Sources)
	if obstacle := clashingVariable(candidate); obstacle != "" {
		return obstacle
	}
	nest := f.analyse(candidate, prelude, g.before)
	legal, obstacle := f.orderKept(nest, candidate, later)
	if obstacle == "" {
		obstacle = f.unprofitable(nest, candidate, g.fused, next)
	}
	guard := f.All(sameRange, legal)
	if obstacle == "" && f.within != nil && !guard.IsTrue() && (f.within.Serial || nest.Varies(guard)) {
		obstacle = "their extents may differ"
	}
	if obstacle == "" {
		g.members, g.fused, g.guard = append(slices.Clip(g.members), next), candidate, f.All(g.guard, guard)
	}
	return obstacle
}

func (u *unit) launchAlone(loop *ir.Loop) *ir.Launch {
	if whole := u.asWhole(loop); whole != nil {
		return &ir.Launch{Guard: u.Bool(true), Body: ir.Block{loop}, Fallback: ir.Block{whole}}
	}
	return &ir.Launch{Guard: u.Bool(true), Body: ir.Block{loop}, Fallback: ir.Block{u.serialClone(loop)}, Serial: true}
}

func (f *fuser) launch(g *group) ir.Block {
	if len(g.members) == 1 {
		launch := f.launchAlone(g.fused)
		launch.Notes = g.notes
		return ir.Block{launch}
	}
	launch := &ir.Launch{Guard: g.guard, Body: ir.Block{g.fused}, Notes: g.notes}
	for _, member := range g.members {
		if loop := asParallel(member); loop != nil {
			member = f.launchAlone(loop)
		}
		launch.Fallback = append(launch.Fallback, member)
	}
	return ir.Block{launch}
}
