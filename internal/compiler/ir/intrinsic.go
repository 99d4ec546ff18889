package ir

// An Intrinsic is a library function that is an operation of the IR, named as in Go.
type Intrinsic struct {
	Package string
	// C is the function in C's math library, or in the kernels' prelude.
	C string
	// Exact functions give the same bits everywhere. Those of one argument also exist in float32.
	Exact bool
	// HostOnly functions are missing from OpenCL, and CUDA has them to only twelve digits.
	HostOnly bool
}

// Intrinsics lists the names that an OpCall may have. The rest of their packages is inlined from source.
var Intrinsics = map[string]Intrinsic{
	"Abs":         {Package: "math", C: "fabs", Exact: true},
	"Sqrt":        {Package: "math", C: "sqrt", Exact: true},
	"Floor":       {Package: "math", C: "floor", Exact: true},
	"Ceil":        {Package: "math", C: "ceil", Exact: true},
	"Trunc":       {Package: "math", C: "trunc", Exact: true},
	"RoundToEven": {Package: "math", C: "rint", Exact: true},
	"FMA":         {Package: "math", C: "fma", Exact: true},

	"Acos":  {Package: "math", C: "acos"},
	"Acosh": {Package: "math", C: "acosh"},
	"Asin":  {Package: "math", C: "asin"},
	"Asinh": {Package: "math", C: "asinh"},
	"Atan":  {Package: "math", C: "atan"},
	"Atan2": {Package: "math", C: "atan2"},
	"Atanh": {Package: "math", C: "atanh"},
	"Cbrt":  {Package: "math", C: "cbrt"},
	"Cos":   {Package: "math", C: "cos"},
	"Cosh":  {Package: "math", C: "cosh"},
	"Erf":   {Package: "math", C: "erf"},
	"Erfc":  {Package: "math", C: "erfc"},
	"Exp":   {Package: "math", C: "exp"},
	"Exp2":  {Package: "math", C: "exp2"},
	"Expm1": {Package: "math", C: "expm1"},
	"Gamma": {Package: "math", C: "tgamma"},
	"Hypot": {Package: "math", C: "hypot"},
	"J0":    {Package: "math", C: "j0", HostOnly: true},
	"J1":    {Package: "math", C: "j1", HostOnly: true},
	"Log":   {Package: "math", C: "log"},
	"Log1p": {Package: "math", C: "log1p"},
	"Pow":   {Package: "math", C: "pow"},
	"Sin":   {Package: "math", C: "sin"},
	"Sinh":  {Package: "math", C: "sinh"},
	"Tan":   {Package: "math", C: "tan"},
	"Tanh":  {Package: "math", C: "tanh"},
	"Y0":    {Package: "math", C: "y0", HostOnly: true},
	"Y1":    {Package: "math", C: "y1", HostOnly: true},

	"Len64":           {Package: "math/bits", C: "len64", Exact: true},
	"TrailingZeros64": {Package: "math/bits", C: "trailing_zeros64", Exact: true},
}

// IsLibraryCall reports whether v costs a call into a math library.
func (v *Value) IsLibraryCall() bool { return v.Op == OpCall && !Intrinsics[v.Name].Exact }
