// Package gocode emits Go: the host code for every device, and the kernels of the go device.
package gocode

import (
	"fmt"
	"go/format"
	"go/scanner"
	"go/token"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/emit"
	"github.com/sinter-go/sinter/internal/compiler/front"
	"github.com/sinter-go/sinter/internal/compiler/generated"
	"github.com/sinter-go/sinter/internal/compiler/ir"
	"github.com/sinter-go/sinter/internal/compiler/origin"
)

// ownLines stands for the directive that returns to the file's own numbering, which only formatting settles.
const ownLines = "//line generated:1"

// A File is the generated Go of one package.
type File struct {
	*ir.Program
	Sites *emit.Sites
	// Native lists the kernels that need machine code, in the order of their numbers.
	Native []*emit.Kernel
	// GPUSources are those of every form of every kernel, as the runtime gets them.
	GPUSources []string

	decls   []string
	layouts map[*ir.Type]string
	// kernels names the variable for each description, and natives numbers the machine code.
	kernels map[string]string
	natives map[string]int
	places  []place
}

func newFile(p *ir.Program) *File {
	return &File{Program: p, Sites: &emit.Sites{Fset: p.Fset}, layouts: map[*ir.Type]string{}, kernels: map[string]string{}, natives: map[string]int{}}
}

// Emit writes the functions of p.
func Emit(p *ir.Program) *File {
	f := newFile(p)
	for _, fn := range p.Funcs {
		text := f.hostFunction(fn)
		f.decls = append(f.decls, text)
	}
	return f
}

// A Setting is what a file needs to know of its surroundings.
type Setting struct {
	generated.Variant
	// Package is the name of the one at Path. PathOf gives the path of the package that holds a file.
	Package, Path string
	PathOf        func(file string) string
	// NativePath is the import path of the package that holds the machine code, unless this one does, and NativeRun its entry point.
	NativePath, NativeRun string
	// Origin is nil for a file that is built at once, and so cannot be stale.
	Origin *origin.Origin
}

// Source returns the formatted file. Call it after every other emitter has numbered its sites.
func (f *File) Source(s Setting) ([]byte, error) {
	module := fmt.Sprintf("const _ = %s\n\n%s\n\nvar _sinterModule = %s{\nPath: %q,\n", f.rt("Version1"), f.placesDeclaration(), f.rt("Module"), s.Path)
	if s.NativePath != "" {
		module += "Native: " + f.Import(s.NativePath, generated.Native) + "." + s.NativeRun + ",\n"
	} else if s.NativeRun != "" {
		module += "Native: " + s.NativeRun + ",\n"
	}
	module += "Sites: []" + f.rt("Site") + "{\n"
	for _, site := range f.Sites.List {
		place := ""
		if s.Origin == nil || !s.Origin.AddSite(site.Pos) {
			place = fmt.Sprintf("File: %q, Line: %d, ", site.File, site.Line)
		}
		if path := s.PathOf(f.Fset.Position(site.Pos).Filename); path != s.Path && path != "" {
			place += fmt.Sprintf("Package: %q, ", path)
		}
		module += "{" + place + site.Fields() + "},\n"
	}
	freshness := "func " + front.FreshnessCheck + "(int) error { return nil }"
	if s.Origin != nil {
		freshness = s.Origin.Declarations(&f.Imports)
	}
	body := strings.Join(slices.Concat(f.Decls, []string{module + "},\n}"}, f.decls, []string{freshness}), "\n\n")
	text := fmt.Sprintf("%s\npackage %s\n\nimport (\n%s)\n\n%s", generated.Header(""), s.Package, f.importsFor(body), body)
	formatted, err := format.Source([]byte(s.withPrefix(text)))
	if err != nil {
		return nil, fmt.Errorf("the generated Go does not parse: %w", err)
	}
	return []byte(s.withLineDirectives(string(formatted))), nil
}

// withPrefix keeps the names of a test file's generated code apart from those of its package's.
func (s Setting) withPrefix(text string) string {
	if s.Prefix == generated.Plain.Prefix {
		return text
	}
	return rewrite(text, func(tok token.Token, old string, _ int) string {
		if tok == token.IDENT && strings.HasPrefix(old, generated.Plain.Prefix) || tok == token.COMMENT && strings.HasPrefix(old, "//go:linkname ") {
			return strings.Replace(old, generated.Plain.Prefix, s.Prefix, 1)
		}
		return old
	})
}

// withLineDirectives takes this machine's paths out of the directives, and numbers those that return to the file itself.
func (s Setting) withLineDirectives(text string) string {
	return rewrite(text, func(tok token.Token, old string, line int) string {
		place, directive := strings.CutPrefix(old, "//line ")
		switch colon := strings.LastIndex(place, ":"); {
		case tok != token.COMMENT || !directive || colon < 0:
			return old
		case old == ownLines:
			return fmt.Sprintf("//line %s:%d", s.Go, line+1)
		case s.Origin == nil:
			return old
		default:
			return "//line " + s.Origin.LineFile(place[:colon]) + place[colon:]
		}
	})
}

// rewrite replaces each name and comment of text.
func rewrite(text string, replace func(tok token.Token, old string, line int) string) string {
	var s scanner.Scanner
	var out strings.Builder
	file, done := token.NewFileSet().AddFile("", -1, len(text)), 0
	s.Init(file, []byte(text), nil, scanner.ScanComments)
	for pos, tok, old := s.Scan(); tok != token.EOF; pos, tok, old = s.Scan() {
		if tok != token.IDENT && tok != token.COMMENT {
			continue
		}
		if replacement := replace(tok, old, file.PositionFor(pos, false).Line); replacement != old {
			out.WriteString(text[done:file.Offset(pos)] + replacement)
			done = file.Offset(pos) + len(old)
		}
	}
	return out.String() + text[done:]
}

// importsFor lists the packages that body uses; those of code that the passes removed must go.
func (f *File) importsFor(body string) string {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(body)), []byte(body), nil, 0)
	qualifiers := map[string]bool{}
	var before, last token.Token
	name := ""
	for _, tok, text := s.Scan(); tok != token.EOF; _, tok, text = s.Scan() {
		if tok == token.PERIOD && last == token.IDENT && before != token.PERIOD {
			qualifiers[name] = true
		}
		before, last, name = last, tok, text
	}
	imports := ""
	if strings.Contains(body, "//go:linkname") {
		imports = "_ \"unsafe\"\n"
	}
	for _, alias := range slices.Sorted(maps.Keys(f.Paths)) {
		if qualifiers[alias] {
			imports += fmt.Sprintf("%s %q\n", alias, f.Paths[alias])
		}
	}
	return imports
}

func (f *File) from(importPath, name string) string {
	return f.Import(importPath, path.Base(importPath)) + "." + name
}

func (f *File) rt(name string) string { return f.Runtime() + "." + name }

func (f *File) unsafe(name string) string { return f.from("unsafe", name) }

// typeName spells t. Structs and arrays are mirrored by types of the same layout, which is how
// generated code reaches other packages' private fields, on any architecture.
func (f *File) typeName(t *ir.Type) string {
	switch {
	case t == ir.Pointer:
		return f.unsafe("Pointer")
	case t.IsScalar():
		return t.String()
	case t.Kind == ir.KindArray:
		return fmt.Sprintf("[%d]%s", t.Len, f.typeName(t.Elem))
	}
	if f.layouts[t] == "" {
		fields := ""
		for i, field := range t.Fields {
			fields += fmt.Sprintf("f%d %s\n", i, f.typeName(field))
		}
		f.layouts[t] = fmt.Sprintf("_sinterLayout%d", len(f.layouts)+1)
		f.decls = append(f.decls, fmt.Sprintf("type %s struct {\n%s}", f.layouts[t], fields))
	}
	return f.layouts[t]
}

// sizeOf returns a constant expression of type uintptr, or an untyped one.
func (f *File) sizeOf(t *ir.Type) string {
	if t.IsScalar() && !t.IsWord() && t != ir.Pointer {
		return fmt.Sprint(t.Size)
	}
	return fmt.Sprintf("%s(*(*%s)(nil))", f.unsafe("Sizeof"), f.typeName(t))
}

func (f *File) offsetOf(t *ir.Type, field int) string {
	return fmt.Sprintf("%s(%s{}.f%d)", f.unsafe("Offsetof"), f.typeName(t), field)
}
