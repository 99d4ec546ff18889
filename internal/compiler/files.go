package compiler

import (
	"crypto/sha256"
	"fmt"
	"go/version"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/tools/go/packages"

	"github.com/sinter-go/sinter/internal/compiler/diag"
	"github.com/sinter-go/sinter/internal/compiler/emit/ccode"
	"github.com/sinter-go/sinter/internal/compiler/emit/gocode"
	"github.com/sinter-go/sinter/internal/compiler/generated"
	"github.com/sinter-go/sinter/internal/compiler/origin"
)

const nativeBuilds = "cgo && (amd64 || arm64)"

// An output is what a package needs on disk, but for PTX.
type output struct {
	// files are named relative to the package's folder.
	files      map[string][]byte
	gpuSources []string
	// overlay holds, in place of files, those of a whole program, which only the go command sees.
	overlay []Change
	// lenders are the other packages whose sources the twins read.
	lenders []*packages.Package
}

// Emit is the stage that works out the generated files.
func (p *Package) Emit() error {
	if p.Empty() {
		return nil
	} else if main := p.world.DirectMain(p.source); main != nil {
		return p.emitDirect(main)
	}
	host, variant := gocode.Emit(p.program), p.variant()
	setting := p.setting(variant)
	setting.Origin = origin.Of(p.world, p.source, p.trace)
	p.output = output{files: map[string][]byte{}, gpuSources: host.GPUSources}
	if len(host.Native) > 0 {
		setting.NativePath = path.Join(p.source.PkgPath, variant.Native)
		if variant != generated.Plain {
			setting.NativePath = path.Join(p.source.ForTest, variant.Native)
		}
		// C has one name space for the whole program. With the code in its name too, files
		// from different runs of gen do not build together.
		const unnamed = "sinter_run_unnamed"
		source := ccode.Source(p.program.Builder, host.Sites, host.Native, unnamed)
		digest := fmt.Sprintf("%.8x", sha256.Sum256([]byte(setting.NativePath+source)))
		symbol := "sinter_run_" + digest
		setting.NativeRun = "Run" + digest
		c, cgo, noCgo := variant.NativeFiles()
		p.output.files[c] = []byte(generated.Header(nativeBuilds) + "\n" + strings.ReplaceAll(source, unnamed, symbol))
		p.output.files[cgo] = fmt.Appendf(nil, cgoSource, generated.Header(nativeBuilds)+nativeComment, generated.Native, setting.NativeRun, symbol)
		p.output.files[noCgo] = fmt.Appendf(nil, noCgoSource, generated.Header("!("+nativeBuilds+")")+nativeComment, generated.Native, setting.NativeRun)
	}
	var err error
	p.output.files[variant.Go], err = host.Source(setting)
	p.findLenders(setting.Origin.Sources)
	return err
}

func (p *Package) setting(variant generated.Variant) gocode.Setting {
	paths := map[string]string{}
	packages.Visit([]*packages.Package{p.source}, nil, func(pkg *packages.Package) { paths[pkg.Dir] = pkg.PkgPath })
	return gocode.Setting{Variant: variant, Package: p.source.Name, Path: p.source.PkgPath, PathOf: func(file string) string { return paths[filepath.Dir(file)] }}
}

// findLenders makes sure that the program can tell an edit to any of the packages.
// One that was downloaded has its version to show for it.
func (p *Package) findLenders(pkgs []*packages.Package) {
	for _, pkg := range pkgs {
		own := pkg.Dir == p.source.Dir
		if !own && origin.Release(pkg) != "" && p.world.InModuleCache(pkg.Dir) {
			continue
		}
		switch cause, advice := whyNotEmbedded(pkg); {
		case cause == "" && !own:
			p.output.lenders = append(p.output.lenders, pkg)
		case cause != "" && (own || origin.Release(pkg) == ""):
			p.report.Refuse(diag.Refusal{
				Pos:   pkg.Syntax[0].Package,
				Cause: "twins embed the sources of package " + pkg.Name + " to notice edits, but " + cause, Advice: advice,
			})
		}
	}
}

func whyNotEmbedded(pkg *packages.Package) (cause, advice string) {
	if m := pkg.Module; m != nil && version.Compare("go"+m.GoVersion, "go1.16") < 0 && m.GoVersion != "" {
		return "its go.mod asks for Go " + m.GoVersion, "raise that to 1.16 or later"
	}
	entries, _ := os.ReadDir(pkg.Dir)
	for _, entry := range entries {
		switch embedded, _ := filepath.Match(origin.Pattern, entry.Name()); {
		case !embedded:
		case !entry.Type().IsRegular():
			return entry.Name() + " is not a regular file", "replace a link by a copy, or rename a folder"
		case module.CheckFilePath(entry.Name()) != nil:
			return "go:embed does not take the name " + entry.Name(), "rename the file"
		}
	}
	return "", ""
}

func lentFile(pkg *packages.Package) []byte {
	return fmt.Appendf(nil, lentSource, generated.Header(""), pkg.Name, origin.Pattern, origin.LentVariable)
}

const lentSource = `%[1]s
package %[2]s

import sinterembed "embed"

// Twins in other packages use code of this one, and read its sources here to notice edits.
// Programs without such twins leave them out.
//
//go:embed %[3]s
var %[4]s sinterembed.FS
`

const nativeComment = "\n// Package " + generated.Native + " holds the machine code of a package above it."

const cgoSource = `%[1]s
package %[2]s

// #cgo CFLAGS: -O2 -g0 -std=c11 -fno-strict-aliasing -Wno-psabi
// #cgo LDFLAGS: -lm
// #include <stdint.h>
// void %[4]s(int kernel, int instruction_set, uintptr_t task);
import "C"

// %[3]s runs a kernel on the task at an address.
func %[3]s(kernel, instructionSet int, task uintptr) {
	C.%[4]s(C.int(kernel), C.int(instructionSet), C.uintptr_t(task))
}
`

const noCgoSource = `%[1]s
package %[2]s

// %[3]s is nil, because this build has no machine code.
var %[3]s func(kernel, instructionSet int, task uintptr)
`
