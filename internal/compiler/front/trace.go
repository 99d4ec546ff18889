package front

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinter-go/sinter/internal/fingerprint"
)

// A Trace is what the driver needs to know of one call of Lower.
type Trace struct {
	// Only, if set, has Lower pass over the other marked functions, and what is wrong with the package as a whole.
	Only *types.Func
	// Entries are the functions that were given twins.
	Entries []*types.Func
	// Lowered holds the functions whose bodies generated code may repeat.
	Lowered map[*types.Func]bool
	// Chosen holds the types that a generic entry point, or a call of an interface's method, was compiled for.
	// The twin's function need not mention them.
	Chosen map[*types.Func][]types.Type
}

func newTrace(only *types.Func) *Trace {
	return &Trace{Only: only, Lowered: map[*types.Func]bool{}, Chosen: map[*types.Func][]types.Type{}}
}

func (t *Trace) choose(fn *types.Func, chosen []types.Type) {
	t.Chosen[fn.Origin()] = append(t.Chosen[fn.Origin()], chosen...)
}

// Tracing returns a view of w whose Lower fills in the trace.
func (w *World) Tracing(only *types.Func) (*World, *Trace) {
	view := *w
	view.trace = newTrace(only)
	return &view, view.trace
}

// FreshnessCheck is the generated function that, given a twin's place among the entries, returns an error if it is stale.
const FreshnessCheck = "_sinterFresh"

// freshnessCheck returns the call that e's twin starts with.
func (w *World) freshnessCheck(e entry) string {
	return fmt.Sprintf("%s(%d)", FreshnessCheck, slices.Index(w.trace.Entries, e.fn))
}

// statementsIn measures a function in a way that comments and formatting do not change.
func statementsIn(body *ast.BlockStmt) (n int) {
	for node := range ast.Preorder(body) {
		switch node.(type) {
		case *ast.BlockStmt, *ast.EmptyStmt:
		case ast.Stmt:
			n++
		}
	}
	return n
}

// Constrained reports whether pos lies in a file, outside Go's library, that some builds leave out.
// The compiler assumes nothing of plain Go there, so that one generated file serves every platform.
func (w *World) Constrained(pos token.Pos) bool {
	name := w.Fset.File(pos).Name()
	constrained, known := w.constrained[name]
	if !known && !strings.HasPrefix(name, w.env.library) {
		// What cgo has rewritten lies in the build cache, under another name.
		constrained = filepath.Ext(name) != ".go" || fingerprint.Scan(filepath.Base(name), w.FileText(name)).Constraint != ""
		w.constrained[name] = constrained
	}
	return constrained
}
