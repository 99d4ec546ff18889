package fingerprint

import (
	"go/scanner"
	"go/token"
	"slices"
	"strconv"
	"strings"
)

// A File is a source file, cut into its declarations.
type File struct {
	Name, Package string
	// Constraint is all that decides whether the file is built, as in a //go:build line. It is empty if it always is.
	Constraint string

	imports []importSpec
	decls   []*Decl
	lines   *token.File
}

type importSpec struct{ name, path string }

type lexeme struct {
	kind   token.Token
	text   string
	offset int
}

// Scan reads a file. It never fails: the Go compiler will refuse whatever it misreads.
func Scan(name string, source []byte) *File {
	f := &File{Name: name, lines: token.NewFileSet().AddFile(name, -1, len(source))}
	tokens, comments := tokenise(f.lines, source)
	var buildLines []string
	for _, decl := range split(tokens) {
		var above []string
		for ; len(comments) > 0 && comments[0].offset < decl[len(decl)-1].offset; comments = comments[1:] {
			if comments[0].offset < decl[0].offset {
				above = append(above, comments[0].text)
			}
		}
		switch {
		case len(decl) < 2 || !decl[0].kind.IsKeyword():
		case decl[0].kind == token.PACKAGE:
			f.Package, buildLines = decl[1].text, above
		case decl[0].kind == token.FUNC:
			f.function(decl, above)
		case decl[1].kind == token.LPAREN && len(decl) > 2:
			f.group(decl[0].kind, split(decl[2:len(decl)-1]))
		default:
			f.group(decl[0].kind, [][]lexeme{decl[1:]})
		}
	}
	f.Constraint = fileConstraint(name, buildLines, slices.Contains(f.imports, importSpec{path: "C"}))
	return f
}

// tokenise leaves out the commas and semicolons that only a line break calls for.
func tokenise(lines *token.File, source []byte) (tokens, comments []lexeme) {
	var s scanner.Scanner
	s.Init(lines, source, nil, scanner.ScanComments)
	tokens = make([]lexeme, 0, len(source)/4)
	for {
		pos, kind, text := s.Scan()
		switch last := len(tokens) - 1; {
		case kind == token.EOF:
			return tokens, comments
		case kind == token.COMMENT:
			comments = append(comments, lexeme{kind, text, lines.Offset(pos)})
			continue
		case nesting(kind) < 0 && last >= 0 && (tokens[last].kind == token.SEMICOLON || tokens[last].kind == token.COMMA):
			tokens = tokens[:last]
		}
		if !kind.IsLiteral() {
			text = kind.String()
		}
		tokens = append(tokens, lexeme{kind, text, lines.Offset(pos)})
	}
}

func nesting(kind token.Token) int {
	switch kind {
	case token.LPAREN, token.LBRACK, token.LBRACE:
		return 1
	case token.RPAREN, token.RBRACK, token.RBRACE:
		return -1
	}
	return 0
}

// split cuts tokens at the semicolons outside brackets. No part is empty.
func split(tokens []lexeme) (parts [][]lexeme) {
	start, depth := 0, 0
	for i := range len(tokens) + 1 {
		if i < len(tokens) && (depth > 0 || tokens[i].kind != token.SEMICOLON) {
			depth += nesting(tokens[i].kind)
			continue
		}
		if i > start {
			parts = append(parts, tokens[start:i])
		}
		start = i + 1
	}
	return parts
}

func (f *File) function(tokens []lexeme, above []string) {
	d := &Decl{File: f, tokens: tokens, name: tokens[1].text}
	if tokens[1].kind == token.LPAREN {
		// The receiver's type is its last name outside square brackets.
		for i, depth, generic := 2, 1, false; i < len(tokens)-1 && depth > 0; i++ {
			depth += nesting(tokens[i].kind)
			if generic = generic || tokens[i].kind == token.LBRACK; !generic && tokens[i].kind == token.IDENT {
				d.receiver = tokens[i].text
			}
			d.name = tokens[i+1].text
		}
	}
	for _, comment := range above {
		if directive, ok := strings.CutPrefix(comment, "//sinter:"); ok {
			directive, _, _ = strings.Cut(directive, "//")
			d.directive = append(d.directive, strings.Fields(directive)...)
		}
	}
	f.decls = append(f.decls, d)
}

// group adds each specification on its own, so that an edit to one leaves its neighbours as they were.
func (f *File) group(keyword token.Token, specs [][]lexeme) {
	var repeated []lexeme
	for i, spec := range specs {
		if keyword == token.IMPORT {
			path, _ := strconv.Unquote(spec[len(spec)-1].text)
			if f.imports = append(f.imports, importSpec{path: path}); len(spec) > 1 {
				f.imports[len(f.imports)-1].name = spec[0].text
			}
			continue
		}
		end := 1
		for end+1 < len(spec) && spec[end].kind == token.COMMA {
			end += 2
		}
		if keyword != token.CONST || end < len(spec) {
			repeated = spec[end:]
		}
		tokens := slices.Concat([]lexeme{{kind: keyword, text: keyword.String(), offset: spec[0].offset}}, spec[:end], repeated)
		if keyword == token.CONST && slices.ContainsFunc(repeated, func(l lexeme) bool { return l.text == "iota" }) {
			tokens = append(tokens, lexeme{text: strconv.Itoa(i)})
		}
		for at := 0; at < end; at += 2 {
			f.decls = append(f.decls, &Decl{File: f, name: spec[at].text, tokens: tokens})
		}
	}
}

// Imports reports whether the file knows a package by a name.
func (f *File) Imports(name, path string) bool {
	renamed := name == "." || slices.ContainsFunc(f.imports, func(spec importSpec) bool { return spec.name == name })
	return slices.Contains(f.imports, importSpec{name, path}) || !renamed && slices.Contains(f.imports, importSpec{"", path})
}

// line ignores line directives.
func (f *File) line(offset int) int { return f.lines.PositionFor(f.lines.Pos(offset), false).Line }
