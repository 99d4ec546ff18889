package pass

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/analysis"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// absorbRows is the part of bind that drops the view of a row which the loop's own function took
// from a nested array that the loop writes, as elimination takes its pivot. That the two overlap is
// plain in the source, so it is covered by the user's promise and is no reason to run serially.
func (u *unit) absorbRows(launch *ir.Launch, nest *analysis.Nest, defs map[*ir.Value]ir.Stmt) {
	for loop := range ir.Find[*ir.Loop](nest.Loop) {
		if len(loop.Sources) > 1 || launch.Optional {
			// Fusion has relied on distinct views being apart, and a plain loop promises nothing.
			return
		}
	}
	source := nest.Loop.Sources[0]
	for i := len(launch.Views) - 1; i >= 0; i-- {
		row := launch.Views[i]
		load, ok := defs[row.Base].(*ir.Load)
		if !ok || row.Written || len(row.Hops) > 0 || load.Pos < source.FuncStart || load.Pos > source.FuncEnd ||
			load.Addr.Op != ir.OpField || load.Addr.Args[0].Op != ir.OpIndex {
			continue
		}
		element := load.Addr.Args[0]
		at := slices.IndexFunc(launch.Views, func(v ir.View) bool {
			return v.Base == element.Args[0] && v.Written && len(v.Hops) == 1 && len(v.Hops[0].Path) == 1
		})
		if at >= 0 && sameColumns(nest, row.Base, element.Args[0]) {
			whole := &launch.Views[at]
			whole.Lo, whole.Hi, whole.Class = u.Int(0), whole.Len, 0
			launch.Views = slices.Delete(launch.Views, i, i+1)
		}
	}
}

// sameColumns reports whether inner parallel loops would still be independent if row were the one being written.
func sameColumns(nest *analysis.Nest, row, rows *ir.Value) bool {
	for _, read := range nest.Accesses {
		for _, write := range nest.Accesses {
			if read.Base != row || write.Base != rows || !write.Write || !slices.ContainsFunc(read.Common(write)[1:], isParallel) {
				continue
			}
			if read.Blurred || write.Blurred || len(write.Steps) < 4 || !read.Steps[0].Index.Equal(write.Steps[3].Index) {
				return false
			}
		}
	}
	return true
}
