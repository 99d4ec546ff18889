package front

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// This file lowers goto. Going forwards is a break from a block that ends at the label. Going back starts
// a loop again, which then breaks forwards to the label that a variable names.
//
//	a; if c { goto x }; b; x: d; if e { goto x }
//	    =>    for { X { if resume == 1 { break X }; a; if c { break X }; b }; d; if e { resume = 1; continue }; break }

// A landing is a statement that some goto names.
type landing struct {
	at   int
	name string
	// backward is set if a goto comes from it or from after it.
	backward bool
}

// landings returns those in list, in order.
func landings(list []ast.Stmt) []landing {
	var all []landing
	for at, s := range list {
		for labeled, ok := s.(*ast.LabeledStmt); ok; labeled, ok = labeled.Stmt.(*ast.LabeledStmt) {
			name := labeled.Label.Name
			if backward := goesTo(name, list[at:]); backward || goesTo(name, list[:at]) {
				all = append(all, landing{at, name, backward})
			}
		}
	}
	return all
}

func goesTo(name string, list []ast.Stmt) bool {
	return containsMatch(&ast.BlockStmt{List: list}, func(s *ast.BranchStmt) bool { return s.Tok == token.GOTO && s.Label.Name == name })
}

func declares(s ast.Stmt) bool {
	switch s := s.(type) {
	case *ast.LabeledStmt:
		return declares(s.Stmt)
	case *ast.AssignStmt:
		return s.Tok == token.DEFINE
	case *ast.DeclStmt:
		return s.Decl.(*ast.GenDecl).Tok == token.VAR
	}
	return false
}

// withLandings lowers a list that has some. No goto jumps over a declaration, so the list is taken a run at a
// time, from one declaration to the next, and no variable is declared in a block that a goto leaves.
func (l *lowerer) withLandings(list []ast.Stmt, all []landing) {
	start := all[0].at
	for start > 0 && !declares(list[start-1]) {
		start--
	}
	l.inSequence(list[:start])
	count := 1
	for count < len(all) && !slices.ContainsFunc(list[all[count-1].at:all[count].at], declares) {
		count++
	}
	run, pos := all[:count], list[start].Pos()
	if !slices.ContainsFunc(run, func(to landing) bool { return to.backward }) {
		l.upTo(list[start:run[count-1].at], start, run, func() {})
		l.after(list, run, all[count:])
		return
	}
	resume := l.newVariable(pos, types.Typ[types.Int], "")
	l.labeled(func(done target) {
		l.loop(pos, ir.Loop{Lo: l.Int(0), Step: 1}, func(*ir.Value) {
			l.labeled(func(again target) {
				f, outer := l.frame, l.targets
				defer func() { f.targets = outer }()
				for i, to := range run {
					again.keyword, again.name = token.GOTO, to.name
					again.before = func() { l.store(pos, resume, scalars(resume.typ, l.Int(int64(i+1)))) }
					f.targets = append(slices.Clip(f.targets), again)
				}
				l.upTo(list[start:run[count-1].at], start, run, func() {
					for i, to := range run {
						if to.backward && to.at > start {
							chosen := l.Binary(ir.OpEq, l.leaves(pos, resume)[0], l.Int(int64(i+1)))
							l.branch(chosen, func() { l.leave(pos, token.GOTO, to.name) }, nil)
						}
					}
				})
				l.after(list, run, all[count:])
				l.jump(pos, "goto", done)
			})
		})
	})
}

// upTo lowers first and then list, which starts at the index start, in blocks that each end at one of run.
func (l *lowerer) upTo(list []ast.Stmt, start int, run []landing, first func()) {
	if len(run) == 0 {
		first()
		l.inSequence(list)
		return
	}
	last, earlier := run[len(run)-1], run[:len(run)-1]
	split := 0
	if len(earlier) > 0 {
		split = earlier[len(earlier)-1].at - start
	}
	l.leftBy(token.GOTO, last.name, func() {
		l.upTo(list[:split], start, earlier, first)
		l.inSequence(list[split:])
	})
}

// after lowers list from the last landing of run.
func (l *lowerer) after(list []ast.Stmt, run, later []landing) {
	from := run[len(run)-1].at
	if len(later) == 0 {
		l.inSequence(list[from:])
		return
	}
	later = slices.Clone(later)
	for i := range later {
		later[i].at -= from
	}
	l.withLandings(list[from:], later)
}
