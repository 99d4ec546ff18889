package ir

import (
	"go/token"

	"github.com/sinter-go/sinter/internal/compiler/technique"
)

// A Program is the compiled code of one package.
type Program struct {
	*Builder
	Fset  *token.FileSet
	Funcs []*Func
	// Direct is set if host code is to run on the accelerator wherever it can.
	Direct bool
	// Decls are Go declarations that go with the functions, such as the twins that call them.
	Decls []string
	Imports
}

// A Func is a host function. Its parameters and results are Go variables.
type Func struct {
	// Name is the function's name in the source, and Pos its place.
	Name string
	Pos  token.Pos
	// Header is the Go declaration up to the body.
	Header string
	// Types are Go declarations that precede the body, each in a block inside the last.
	Types []string
	// End is where the deferred calls run, if there are any.
	End token.Pos
	// Contract allows a product and a sum to become one fused multiply-add.
	Contract bool
	technique.Choice
	// Recovers is set if it, or a function that calls it, may go on after a failed check.
	Recovers bool
	Body     Block
}
