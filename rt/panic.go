package rt

import (
	"fmt"
	"path"
	"reflect"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/sinter-go/sinter"
)

// A raisedPanic is a failed check: what plain Go would panic with, which is all that a recover in compiled code
// sees, and the error that it becomes if nothing does.
type raisedPanic struct {
	value any
	err   *sinter.PanicError
}

// A runtimeError is a runtime.Error that compiled code found.
type runtimeError struct{ message string }

func (e runtimeError) Error() string { return e.message }
func (runtimeError) RuntimeError()   {}

const runtimePrefix = "runtime error: "

// DefinePanic gives a name to a function that builds a panic's value.
func (c *Call) DefinePanic(name string, build func(values []any) any) {
	if c.panics == nil {
		c.panics = map[string]func([]any) any{}
	}
	c.panics[name] = build
}

type definedPanic struct {
	name   string
	values []any
}

// DefinedPanic is what a site's Panic returns to have such a function called.
func DefinedPanic(name string, values []any) any { return definedPanic{name, values} }

func (c *Call) failedCheck(site Site, values []uint64) raisedPanic {
	var value any
	if site.Panic != nil {
		value = site.Panic(site.Values(values))
	} else if message := site.Message(values); strings.HasPrefix(message, runtimePrefix) {
		value = runtimeError{inGoWords(message)}
	} else {
		value = message
	}
	if defined, ok := value.(definedPanic); ok {
		value = c.panics[defined.name](defined.values)
	}
	if value == nil {
		value = new(runtime.PanicNilError)
	}
	return raisedPanic{value, panicError(value, site.File, site.Line)}
}

// inGoWords leaves out what Go does when a bound is negative: the other bounds, and the length.
func inGoWords(message string) string {
	head, rest, _ := strings.Cut(message, "[")
	inside, _, _ := strings.Cut(rest, "]")
	if !strings.Contains(inside, "-") {
		return message
	}
	bounds := strings.Split(inside, ":")
	for i, bound := range bounds {
		if !strings.HasPrefix(bound, "-") {
			bounds[i] = ""
		}
	}
	return head + "[" + strings.Join(bounds, ":") + "]"
}

// describe returns the error for a recovered value. It must be called while the panicking frames are on the stack.
func (p raisedPanic) describe(value any) *sinter.PanicError {
	// Unlike ==, this holds for a NaN, and cannot panic.
	if p.err != nil && reflect.TypeOf(value) == reflect.TypeOf(p.value) && fmt.Sprint(value) == p.err.Message {
		return p.err
	}
	file, line := userFrame()
	return panicError(value, file, line)
}

// operations are known by Go's words for them, which are all that a panic in plain Go has.
var operations = map[string]sinter.Operation{
	"index out of range": sinter.Index, "slice bounds out of range": sinter.Slice, "cannot convert slice": sinter.Convert,
	"integer divide by zero": sinter.Divide, "integer overflow": sinter.Divide, "negative shift amount": sinter.Shift,
	"invalid memory address": sinter.Dereference, "makeslice": sinter.Make, "out of memory": sinter.Make,
}

func panicError(value any, file string, line int) *sinter.PanicError {
	e := &sinter.PanicError{File: file, Line: line, Message: fmt.Sprint(value), Op: sinter.Panic}
	e.Err, _ = value.(error)
	if _, ok := value.(runtime.Error); !ok {
		return e
	}
	for words, op := range operations {
		if strings.HasPrefix(e.Message, runtimePrefix+words) {
			e.Op = op
			for _, digits := range strings.FieldsFunc(e.Message, func(r rune) bool { return r != '-' && (r < '0' || r > '9') }) {
				// Only an unsigned index can be too large, and it then saturates.
				n, _ := strconv.ParseInt(digits, 10, 64)
				e.Values = append(e.Values, n)
			}
		}
	}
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
