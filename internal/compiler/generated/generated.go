// Package generated names the files that sinter gen writes, and recognises them, damaged or not.
package generated

import (
	"bytes"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sinter-go/sinter/internal/fingerprint"
)

// Tag is the build tag under which packages are loaded. Generated files exclude themselves
// from it, so a package loads however stale they are.
const Tag = "sinter_generating"

// Names relative to a package's folder.
const (
	// Native is the package of the C code, which keeps the user's free of cgo.
	Native = "sinter_kernels"
	// Lent embeds the package's sources for the twins of other packages.
	Lent = "sinter_sources.go"
	PTX  = "sinter_ptx.go"
)

// A Variant is one of the packages that a folder can hold.
type Variant struct {
	// Go is the file of the twins, and Native the folder of their C.
	Go, Native string
	// Prefix starts the names that Go declares for itself.
	Prefix string
}

// The variants.
var (
	Plain        = Variant{"sinter_gen.go", Native, "_sinter"}
	InternalTest = Variant{"sinter_gen_test.go", Native + "/test", "_sinterTest"}
	ExternalTest = Variant{"sinter_gen_external_test.go", Native + "/external", "_sinter"}
)

// NativeFiles returns the names of the C file, the Go file that calls it, and its stand-in without cgo.
func (v Variant) NativeFiles() (c, cgo, noCgo string) {
	return v.Native + "/kernels.c", v.Native + "/cgo.go", v.Native + "/nocgo.go"
}

// Files lists all that v may need, each after those that it uses.
func (v Variant) Files() []string {
	c, cgo, noCgo := v.NativeFiles()
	return []string{c, cgo, noCgo, v.Go}
}

// IsName reports whether gen may write a file at path.
func IsName(path string) bool {
	names := slices.Concat(Plain.Files(), InternalTest.Files(), ExternalTest.Files(), []string{Lent, PTX})
	return slices.ContainsFunc(names, func(name string) bool { return strings.HasSuffix(filepath.ToSlash(path), "/"+name) })
}

const start = fingerprint.GeneratedLine + "\n//go:build !" + Tag

// Header starts a file that is built under constraint, or always if that is empty.
func Header(constraint string) string {
	if constraint != "" {
		constraint = " && " + constraint
	}
	return start + constraint + "\n"
}

// UnixLines undoes what Git on Windows may have done to a file.
func UnixLines(content []byte) []byte { return bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")) }

// IsForeign reports whether a file of a generated file's name may be someone's work. Garbage is not.
func IsForeign(path string, content []byte) bool {
	content = UnixLines(content)
	if bytes.Contains(content, []byte(fingerprint.GeneratedLine)) || strings.HasPrefix(start, string(content)) {
		return false
	}
	if strings.HasSuffix(path, ".go") {
		return parses(content, parser.PackageClauseOnly)
	}
	return utf8.Valid(content) && !bytes.ContainsRune(content, 0)
}

// IsDamaged reports whether a generated file would stop its package from loading.
func IsDamaged(path string, content []byte) bool {
	intact := bytes.HasPrefix(UnixLines(content), []byte(start)) && (!strings.HasSuffix(path, ".go") || parses(content, parser.ImportsOnly))
	return !intact && !IsForeign(path, content)
}

func parses(source []byte, mode parser.Mode) bool {
	_, err := parser.ParseFile(token.NewFileSet(), "", source, mode|parser.SkipObjectResolution)
	return err == nil
}
