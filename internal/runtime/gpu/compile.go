package gpu

import (
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"

	"github.com/sinter-go/sinter/internal/runtime/launch"
	"github.com/sinter-go/sinter/internal/runtime/record"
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

// A variant is a form, which may look elements up on other devices.
type variant struct {
	form    *launch.Form
	distant bool
}

// kernel returns the code of a form: from the disk, from the compiler, or else from the module's PTX.
func (c *Call) kernel(form *launch.Form) Kernel {
	e, key := c.Engine, variant{form, c.part != nil && len(c.part.Distant) > 0}
	if k := e.kernels[key]; k != nil {
		return k
	}
	dialect := e.info.Dialect
	if key.distant {
		dialect += "#define DISTANT\n"
	}
	if e.info.Processor {
		dialect += "#define ONE_THREAD\n"
	}
	start := e.Track.Start()
	k, err := e.build(c.module, Program(dialect, form.Source))
	e.Track.End(record.Other(record.Compile, 0), start)
	must(err)
	e.kernels[key] = k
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
