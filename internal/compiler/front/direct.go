package front

import (
	"fmt"
	"go/types"
	"slices"

	"golang.org/x/tools/go/packages"
)

// Direct describes the device that a whole program is compiled for.
type Direct struct {
	Accelerator bool
	// Native is set for machine code, in the instruction set of that number, or in all if it is negative.
	Native         bool
	InstructionSet int
}

// mainHook is the generated function that runs main on the device.
const mainHook = "_sinterMain"

// DirectMain returns the func main of pkg if that is to be compiled, and otherwise nil.
func (w *World) DirectMain(pkg *packages.Package) *types.Func {
	if w.Direct == nil || pkg.Name != "main" || !slices.Contains(w.Roots, pkg) {
		return nil
	}
	main, _ := pkg.Types.Scope().Lookup("main").(*types.Func)
	return main
}

// IsUnmarkedProgram reports whether pkg is a command with par loops, and no marked function.
func (w *World) IsUnmarkedProgram(pkg *packages.Package) bool {
	if pkg.Name != "main" || len(w.Problems(pkg)) > 0 {
		return false
	}
	main, ok := pkg.Types.Scope().Lookup("main").(*types.Func)
	return ok && w.isParallel(main) && !slices.ContainsFunc(pkg.GoFiles, func(file string) bool { return HasDirective(w.FileText(file)) })
}

func (t *twin) mainHook() {
	t.Decls = append(t.Decls, fmt.Sprintf("func %s() bool {\nreturn %s.Main(&_sinterModule, func(call *%[2]s.Call) { %s })\n}", mainHook, t.Runtime(), t.run(nil)))
}

// Hooked returns the file that declares main, with a main that starts by calling its compiled form. Every line keeps its number.
func (w *World) Hooked(main *types.Func) (path string, text []byte) {
	body := w.functionOf(main).decl.Body
	file := w.Fset.File(body.Lbrace)
	source, at := w.sources[file.Name()], file.Offset(body.Lbrace)+1
	return file.Name(), slices.Concat(source[:at], []byte(" if "+mainHook+"() { return };"), source[at:])
}
