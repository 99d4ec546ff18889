package rt

import (
	"fmt"
	"path"
	"reflect"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/sinter-go/sinter"
)

// panicError describes a recovered value. It must be called while the panicking frames are on the stack.
func panicError(value any) *sinter.PanicError {
	if checked, ok := value.(*sinter.PanicError); ok {
		return checked
	}
	e := &sinter.PanicError{Message: fmt.Sprint(value)}
	e.Err, _ = value.(error)
	e.File, e.Line = userFrame()
	return e
}

// userFrame finds the innermost frame that is neither Go's nor Sinter's.
// Line directives make generated host code answer with the user's position.
func userFrame() (file string, line int) {
	var pcs [64]uintptr
	frames := runtime.CallersFrames(pcs[:runtime.Callers(0, pcs[:])])
	ours := reflect.TypeFor[sinter.Device]().PkgPath()
	goSource := goSourceRoot()
	for {
		frame, more := frames.Next()
		library := strings.HasPrefix(frame.Function, ours+".") || strings.HasPrefix(frame.Function, ours+"/rt.") ||
			strings.HasPrefix(frame.Function, ours+"/par.") || inGoSource(frame.File, goSource)
		if !library || !more {
			return presentLine(frame)
		}
	}
}

// goSourceRoot returns the folder of the standard library as stack frames spell it: "." under -trimpath.
func goSourceRoot() string {
	pc := reflect.ValueOf(strings.Repeat).Pointer()
	file, _ := runtime.FuncForPC(pc).FileLine(pc)
	return path.Dir(path.Dir(file))
}

func inGoSource(file, root string) bool {
	if root != "." {
		return strings.HasPrefix(file, root+"/")
	}
	// Trimmed paths start with the import path, whose first element has no dot in the standard library.
	first, _, nested := strings.Cut(file, "/")
	return nested && !strings.Contains(first, ".") && first != mainModuleRoot()
}

func mainModuleRoot() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return ""
	}
	first, _, _ := strings.Cut(info.Main.Path, "/")
	return first
}
