package pass

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// maxRank is the most axes that a launch's box has.
const maxRank = 5

// bind fills in what the runtime needs to know about each launch: its views, its axes and its cost.
// It also settles how each update of memory is made.
func bind(u *unit) {
	defs := ir.ScopeOf(u.fn.Body...).Defs
	for _, launch := range u.launches() {
		u.bindLaunch(launch, defs, true)
	}
	removeDeadCode(u)
}

// bindLaunch may, if hopeful, assume that strides keep the iterations' updates apart.
func (u *unit) bindLaunch(launch *ir.Launch, defs map[*ir.Value]ir.Stmt, hopeful bool) {
	nest := analysis.NestOf(u.Builder, launch.Loop())
	if apart := u.updatesApart(nest); hopeful && !apart.IsTrue() {
		cautious := &ir.Launch{Guard: launch.Guard, Body: ir.Block{u.cloneLoop(launch.Loop())}, Fallback: launch.Fallback, Serial: launch.Serial, Optional: launch.Optional}
		cautious.Processor, cautious.Apart, cautious.Direct = launch.Processor, launch.Apart, launch.Direct
		u.bindLaunch(cautious, defs, false)
		launch.Guard, launch.Fallback, launch.Serial = u.All(launch.Guard, apart), ir.Block{cautious}, false
	}

	launch.Guard = u.All(launch.Guard, u.missesFixedReads(nest))
	var untraced *analysis.Access
	if launch.Views, untraced = nest.Views(); untraced != nil {
		launch.Ordered = "the pointer used at " + u.report.Place(ir.PositionOf(untraced.Stmt)) + " may lead to memory that the loop writes"
	}
	for i := range launch.Views {
		if launch.Apart {
			launch.Views[i].Class = 0
		}
	}
	u.absorbRows(launch, nest, defs)
	u.orderRewrites(launch, nest, hopeful)
	launch.Body = u.localiseUpdates(launch.Body)
	loop := launch.Loop()
	loop.Body = plainContests(loop.Body)
	nest = analysis.NestOf(u.Builder, loop)
	innermost := chooseAxes(nest, launch.Views)
	orderStrands(launch)
	u.settleUpdates(launch, nest, hopeful)
	if launch.Ordered != "" {
		launch.Notes = append(launch.Notes, "runs in order on one thread: "+launch.Ordered)
	}
	if loop.Strands {
		launch.Cost, launch.Irregular = u.Float(ir.Float64, strandCost), true
	}
	if launch.Cost == nil {
		nest = analysis.NestOf(u.Builder, loop)
		launch.Cost, launch.Irregular = nest.Cost(innermost.Body)
		launch.Counts = nest.Counts(innermost.Body)
	}
}

// missesFixedReads returns the condition that no iteration writes an element which all of them read.
// That is the commonest broken promise, and plain Go's answer then costs only a comparison.
func (u *unit) missesFixedReads(nest *analysis.Nest) *ir.Value {
	cond, loop := u.Bool(true), nest.Loop
	fixed := slices.DeleteFunc(analysis.Distinct(nest.Accesses), func(a *analysis.Access) bool { return a.Write || nest.Varies(a.Addr) })
	for _, write := range nest.Writes() {
		for _, read := range fixed {
			if at, ok := nest.Sweeps(write, read, loop); ok {
				inside := u.Binary(ir.OpBelow, at.Value(u.Builder), u.Sub(loop.Hi, loop.Lo))
				cond = u.All(cond, u.Or(u.Binary(ir.OpLe, loop.Hi, loop.Lo), u.Not(inside)))
			}
		}
	}
	return cond
}

// chooseAxes numbers the loops that form the box, and returns the last. An inner loop is an axis if its bounds
// are fixed and the statements before it can be repeated for each piece of it.
func chooseAxes(nest *analysis.Nest, views []ir.View) *ir.Loop {
	loop := nest.Loop
	for loop.Axis = 1; loop.Axis < maxRank && len(loop.Body) > 0; {
		inner := asParallel(loop.Body[len(loop.Body)-1])
		if inner == nil || nest.Varies(inner.Lo) || nest.Varies(inner.Hi) || !nest.Repeatable(loop.Body, views) {
			break
		}
		inner.Axis, loop = loop.Axis+1, inner
	}
	return loop
}
