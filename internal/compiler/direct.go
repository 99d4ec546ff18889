package compiler

import (
	"fmt"
	"go/types"
	"path/filepath"

	"github.com/sinter-go/sinter/internal/compiler/emit/ccode"
	"github.com/sinter-go/sinter/internal/compiler/emit/gocode"
	"github.com/sinter-go/sinter/internal/compiler/generated"
)

// emitDirect is Emit for a whole program. Its machine code joins the package itself, because cgo cannot work in a folder that does not exist.
func (p *Package) emitDirect(main *types.Func) error {
	host, direct := gocode.Emit(p.program), p.world.Direct
	setting := p.setting(generated.Plain)
	add := func(name string, content []byte) {
		p.output.overlay = append(p.output.overlay, Change{Path: filepath.Join(p.source.Dir, name), Content: content})
	}
	if len(host.Native) > 0 && direct.Native {
		const symbol = "sinter_run_main"
		setting.NativeRun = generated.Plain.Prefix + "Native"
		source := ccode.Source(p.program.Builder, host.Sites, host.Native, symbol)
		if direct.InstructionSet >= 0 {
			source = fmt.Sprintf("#define SINTER_ONLY %d\n%s", direct.InstructionSet, source)
		}
		add("sinter_kernels.c", []byte(generated.Header(nativeBuilds)+"\n"+source))
		add("sinter_cgo.go", fmt.Appendf(nil, cgoSource, generated.Header(nativeBuilds), p.source.Name, setting.NativeRun, symbol))
		add("sinter_nocgo.go", fmt.Appendf(nil, noCgoSource, generated.Header("!("+nativeBuilds+")"), p.source.Name, setting.NativeRun))
	}
	source, err := host.Source(setting)
	add(generated.Plain.Go, source)
	add(generated.PTX, nil)
	path, hooked := p.world.Hooked(main)
	add(filepath.Base(path), hooked)
	return err
}

// Overlay returns the files of a whole program, or nil if the package is no such thing.
func (p *Package) Overlay() []Change { return p.output.overlay }
