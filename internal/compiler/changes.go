package compiler

import (
	"bytes"
	"errors"
	"fmt"
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/sinter-go/sinter/internal/compiler/generated"
	"github.com/sinter-go/sinter/internal/compiler/origin"
)

// A Change brings one generated file up to date. A nil Content removes the file.
type Change struct {
	Path    string
	Content []byte
	// Needless is set if twins run as well without the change, as when only comments or formatting were edited.
	Needless bool
}

// Changes compares the files that pkgs have emitted with those on disk.
func Changes(pkgs []*Package, ptx PTX) ([]Change, error) {
	var paths []string
	wanted, optional := map[string][]byte{}, map[string]bool{}
	// want leaves a file's content alone if it is given none.
	want := func(dir, name string, content []byte) {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if _, known := wanted[path]; !known {
			paths = append(paths, path)
		}
		if wanted[path] == nil {
			wanted[path] = content
		}
	}
	var errs []error
	for _, p := range pkgs {
		dir := p.source.Dir
		for _, lender := range p.output.lenders {
			want(lender.Dir, generated.Lent, lentFile(lender))
			// go mod vendor removes the file, and the version then stands in for it.
			optional[filepath.Join(lender.Dir, generated.Lent)] = origin.Release(lender) != ""
		}
		for _, variant := range []generated.Variant{generated.Plain, generated.InternalTest, generated.ExternalTest} {
			for _, name := range variant.Files() {
				want(dir, name, p.output.files[name])
			}
		}
		if _, cgo, _ := p.variant().NativeFiles(); p.output.files[cgo] != nil {
			errs = append(errs, requireOwnFolder(filepath.Join(dir, p.variant().Native)))
		}
		if p.variant() != generated.Plain {
			continue
		}
		// Packages that are not being generated may need this file, so it is never removed.
		if found, _ := read(filepath.Join(dir, generated.Lent)); found != nil && !generated.IsForeign(generated.Lent, found) {
			want(dir, generated.Lent, lentFile(p.source))
		}
		found, _ := read(filepath.Join(dir, generated.PTX))
		content, err := ptx.file(found, p.source.Name, p.output.gpuSources)
		if err != nil {
			return nil, err
		}
		want(dir, generated.PTX, content)
	}
	var changes []Change
	for _, path := range paths {
		content := wanted[path]
		found, err := read(path)
		switch foreign := found != nil && generated.IsForeign(path, found); {
		case err != nil:
			errs = append(errs, err)
		case foreign && content != nil:
			errs = append(errs, fmt.Errorf("%s was not written by sinter gen, which needs that name; rename the file", path))
		case foreign || bytes.Equal(found, content) && (found == nil) == (content == nil):
		case pkgs[0].world.InModuleCache(path):
			errs = append(errs, fmt.Errorf("%s lies in the module cache, which sinter gen does not change; use a copy of the module, with a replace line in go.mod", path))
		default:
			changes = append(changes, Change{path, content, found == nil && optional[path] || content != nil && sameProgram(path, found, content)})
		}
	}
	return changes, errors.Join(errs...)
}

// read returns nil only if there is no file.
func read(path string) ([]byte, error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	return append([]byte{}, generated.UnixLines(content)...), err
}

// requireOwnFolder fails if the package of the machine code would share dir with something of the user's.
func requireOwnFolder(dir string) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, syscall.ENOTDIR) || slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		source, _ := filepath.Match(origin.Pattern, entry.Name())
		return source && !generated.IsName(filepath.Join(dir, entry.Name()))
	}) {
		return fmt.Errorf("%s was not written by sinter gen, which needs that name; rename it", dir)
	}
	return nil
}

func sameProgram(path string, found, wanted []byte) bool {
	return filepath.Ext(path) == ".go" && !generated.IsDamaged(path, found) && slices.Equal(meaning(found), meaning(wanted))
}

// meaning returns the tokens of a generated Go file, without those that record where its sources' lines were.
func meaning(source []byte) (tokens []string) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(source)), source, nil, scanner.ScanComments)
	inLayout, depth := false, 0
	for _, tok, text := s.Scan(); tok != token.EOF; _, tok, text = s.Scan() {
		switch last := len(tokens) - 1; {
		case tok == token.LBRACE && inLayout:
			depth++
		case tok == token.RBRACE && inLayout:
			depth--
			inLayout = depth > 0
		case inLayout, tok == token.COMMENT && !strings.HasPrefix(text, "//go:") && !strings.HasPrefix(text, "// #"):
			continue
		case tok == token.IDENT && last >= 0 && tokens[last] == "var":
			inLayout = strings.HasSuffix(text, origin.LayoutVariable)
		case (tok == token.RBRACE || tok == token.RPAREN || tok == token.RBRACK) && last >= 0 && (tokens[last] == "," || tokens[last] == ";"):
			tokens = tokens[:last]
		}
		if !tok.IsLiteral() && tok != token.COMMENT {
			text = tok.String()
		}
		if !inLayout {
			tokens = append(tokens, text)
		}
	}
	return tokens
}
