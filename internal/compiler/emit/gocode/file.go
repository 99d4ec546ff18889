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
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// Name is the generated file's.
const Name = "sinter_gen.go"

// ownLines stands for the directive that returns to the file's own numbering, which only formatting settles.
const ownLines = "//line " + Name + ":1"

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
	kernels map[string]string
}

// Emit writes the functions of p.
func Emit(p *ir.Program) *File {
	f := &File{Program: p, Sites: &emit.Sites{Fset: p.Fset}, layouts: map[*ir.Type]string{}, kernels: map[string]string{}}
	for _, fn := range p.Funcs {
		text := f.hostFunction(fn)
		f.decls = append(f.decls, text)
	}
	return f
}

// Source returns the formatted file. nativePath is the import path of the package that holds the machine code.
// Call it after every other emitter has numbered its sites.
func (f *File) Source(header, packageName, nativePath string) ([]byte, error) {
	module := fmt.Sprintf("const _ = %s\n\nvar _sinterModule = %s{\n", f.rt("Version1"), f.rt("Module"))
	if len(f.Native) > 0 {
		module += "Native: " + f.Import(nativePath, path.Base(nativePath)) + ".Run,\n"
	}
	module += "Sites: []" + f.rt("Site") + "{\n"
	for _, s := range f.Sites.List {
		module += fmt.Sprintf("{File: %q, Line: %d, Format: %q, Kinds: %q},\n", s.File, s.Line, s.Format, s.Kinds)
	}
	body := strings.Join(slices.Concat(f.Decls, []string{module + "},\n}"}, f.decls), "\n\n")
	text := fmt.Sprintf("%s\npackage %s\n\nimport (\n%s)\n\n%s", header, packageName, f.importsFor(body), body)
	formatted, err := format.Source([]byte(text))
	if err != nil {
		return nil, fmt.Errorf("internal error: the generated Go does not parse: %w", err)
	}
	lines := strings.Split(string(formatted), "\n")
	for i, line := range lines {
		if line == ownLines {
			lines[i] = fmt.Sprintf("//line %s:%d", Name, i+2)
		}
	}
	return []byte(strings.Join(lines, "\n")), nil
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
