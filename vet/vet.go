// Package vet offers the checks of sinter vet as an analyzer, for singlechecker, multichecker and go vet -vettool.
package vet

import (
	"errors"
	"fmt"
	"go/token"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/sinter-go/sinter/internal/compiler"
	"github.com/sinter-go/sinter/internal/compiler/diag"
	"github.com/sinter-go/sinter/internal/compiler/front"
)

// Analyzer reports what sinter gen would refuse.
//
// Sinter inlines across packages, and a pass has the syntax of only one. So the analyzer loads each package that has
// a directive again, with the go command and the build tags of GOFLAGS. Other packages cost nothing.
var Analyzer = &analysis.Analyzer{
	Name: "sinter",
	Doc:  "report what sinter gen would refuse in functions marked //sinter:compile",
	Run:  run,
	// A package may call twins that do not exist yet.
	RunDespiteErrors: true,
}

func run(pass *analysis.Pass) (any, error) {
	files, overlay, dir := map[string]*token.File{}, map[string][]byte{}, ""
	for _, file := range pass.Files {
		// What cgo has rewritten names its source in a line directive.
		name := pass.Fset.Position(file.Package).Filename
		if raw := pass.Fset.File(file.FileStart); filepath.Dir(raw.Name()) == filepath.Dir(name) {
			name = raw.Name()
		}
		files[name] = pass.Fset.File(file.FileStart)
		text, err := os.ReadFile(name)
		// An editor may hold text that is not saved yet.
		if current, errCurrent := pass.ReadFile(name); errCurrent == nil && (err != nil || !slices.Equal(current, text)) {
			overlay[name], text = current, current
		}
		if front.HasDirective(text) {
			dir = filepath.Dir(name)
		}
	}
	if dir == "" {
		return nil, nil
	}
	world, err := front.LoadOverlaid(dir, overlay, ".")
	if world != nil {
		_, err = compiler.CompileAll(world, world.Roots, dir, nil, (*compiler.Package).Emit)
	}
	messages, ok := errors.AsType[*diag.Messages](err)
	if !ok {
		return nil, err
	}
	for _, m := range messages.List {
		report(pass, files, m)
	}
	return nil, nil
}

// report puts a message about another package's code at the call that leads there.
func report(pass *analysis.Pass, files map[string]*token.File, m diag.Message) {
	places := append([]token.Position{m.At}, m.Calls...)
	if outermost := places[len(places)-1].Filename; files[outermost] == nil && isSibling(files, outermost) {
		// The folder's other packages have passes of their own.
		return
	}
	var positions []token.Pos
	for _, p := range places {
		if file := files[p.Filename]; file != nil {
			positions = append(positions, positionIn(file, p))
		}
	}
	d := analysis.Diagnostic{Pos: pass.Files[0].Package, Message: m.Text}
	if m.At.IsValid() && files[m.At.Filename] == nil {
		d.Message = fmt.Sprintf("%s: %s", m.At, m.Text)
	}
	for i, pos := range positions {
		if i == 0 {
			d.Pos = pos
		} else {
			d.Related = append(d.Related, analysis.RelatedInformation{Pos: pos, Message: "called from here"})
		}
	}
	pass.Report(d)
}

func isSibling(files map[string]*token.File, name string) bool {
	for own := range files {
		if filepath.Dir(own) == filepath.Dir(name) {
			return filepath.Ext(name) == ".go"
		}
	}
	return false
}

// positionIn prefers the offset, which is the same in both loads even of a file that cgo has rewritten.
// The go command's messages have none.
func positionIn(file *token.File, p token.Position) token.Pos {
	if p.Offset == 0 && p.Line <= file.LineCount() {
		p.Offset = file.Offset(file.LineStart(p.Line)) + max(p.Column-1, 0)
	}
	return file.Pos(min(p.Offset, file.Size()))
}
