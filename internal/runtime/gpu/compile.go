package gpu

import (
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"

	"github.com/sinter-go/sinter/internal/runtime/launch"
)

//go:embed prelude.h
var prelude string

// Program returns the whole text of a kernel in a dialect.
func Program(dialect, kernel string) string { return dialect + prelude + kernel }

// Digest names a Program among those that were compiled ahead of time.
func Digest(program string) string { return fmt.Sprintf("%.16x", sha256.Sum256([]byte(program))) }

// CanCompile returns what keeps the engine from compiling kernels, if anything does.
func (e *Engine) CanCompile() error {
	if !e.info.TakesPTX {
		// Such a driver is its own compiler.
		return nil
	}
	return e.use(func() {
		_, _, err := e.driver.Compile(Program(e.info.Dialect, "KERNEL(1) {}"))
		must(err)
	})
}

// kernel returns the code of a form: from the disk, from the compiler, or else from the module's PTX.
func (e *Engine) kernel(module *launch.Module, form *launch.Form) Kernel {
	if k := e.kernels[form]; k != nil {
		return k
	}
	dialect := e.info.Dialect
	if e.info.Processor {
		dialect += "#define ONE_THREAD\n"
	}
	k, err := e.build(module, Program(dialect, form.Source))
	must(err)
	e.kernels[form] = k
	return k
}

func (e *Engine) build(module *launch.Module, program string) (Kernel, error) {
	key := Digest(e.info.Identity + "\x00" + program)
	if binary := e.cache.get(key); binary != nil {
		if k, err := e.driver.Load(binary); err == nil {
			return k, nil
		}
	}
	k, binary, err := e.driver.Compile(program)
	if err == nil {
		e.cache.put(key, binary)
		return k, nil
	}
	if ptx := module.PTX[Digest(program)]; ptx != "" && e.info.TakesPTX {
		k, errPTX := e.driver.Load([]byte(ptx))
		if errPTX == nil {
			return k, nil
		}
		err = errors.Join(err, errPTX)
	} else if e.info.TakesPTX && module.PTX != nil {
		err = fmt.Errorf("%w; the embedded PTX is out of date, so run sinter gen -ptx again", err)
	}
	return nil, err
}
