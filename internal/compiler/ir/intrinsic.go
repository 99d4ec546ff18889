package ir

// An Intrinsic is a library function that is an operation of the IR, named as in Go.
type Intrinsic struct {
	Package string
	// C is the function in C's math library, or in the kernels' prelude.
	C string
	// Exact functions give the same bits everywhere. Those of one argument also exist in float32.
	Exact bool
}

// Intrinsics lists the names that an OpCall may have. The rest of their packages is inlined from source.
var Intrinsics = map[string]Intrinsic{
	"Abs":         {"math", "fabs", true},
	"Sqrt":        {"math", "sqrt", true},
	"Floor":       {"math", "floor", true},
	"Ceil":        {"math", "ceil", true},
	"Trunc":       {"math", "trunc", true},
	"RoundToEven": {"math", "rint", true},
	"FMA":         {"math", "fma", true},

	"Acos":  {"math", "acos", false},
	"Acosh": {"math", "acosh", false},
	"Asin":  {"math", "asin", false},
	"Asinh": {"math", "asinh", false},
	"Atan":  {"math", "atan", false},
	"Atan2": {"math", "atan2", false},
	"Atanh": {"math", "atanh", false},
	"Cbrt":  {"math", "cbrt", false},
	"Cos":   {"math", "cos", false},
	"Cosh":  {"math", "cosh", false},
	"Erf":   {"math", "erf", false},
	"Erfc":  {"math", "erfc", false},
	"Exp":   {"math", "exp", false},
	"Exp2":  {"math", "exp2", false},
	"Expm1": {"math", "expm1", false},
	"Gamma": {"math", "tgamma", false},
	"Hypot": {"math", "hypot", false},
	"J0":    {"math", "j0", false},
	"J1":    {"math", "j1", false},
	"Log":   {"math", "log", false},
	"Log1p": {"math", "log1p", false},
	"Pow":   {"math", "pow", false},
	"Sin":   {"math", "sin", false},
	"Sinh":  {"math", "sinh", false},
	"Tan":   {"math", "tan", false},
	"Tanh":  {"math", "tanh", false},
	"Y0":    {"math", "y0", false},
	"Y1":    {"math", "y1", false},

	"Len64":           {"math/bits", "len64", true},
	"TrailingZeros64": {"math/bits", "trailing_zeros64", true},
}

// IsLibraryCall reports whether v costs a call into a math library.
func (v *Value) IsLibraryCall() bool { return v.Op == OpCall && !Intrinsics[v.Name].Exact }
