package peers

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A Toolchain builds one peer's programs on this machine.
type Toolchain struct {
	Version string // of the library, if any, and the compiler

	peer    *Peer
	command []string // the compiler and its flags
	link    []string
	macros  macros
}

// Find locates the peer's compiler and library. Its error says why the peer is absent.
func (p *Peer) Find(ctx context.Context) (*Toolchain, error) {
	compiler := strings.Fields(cmp.Or(strings.TrimSpace(os.Getenv(p.language.compilerVar)), p.language.compiler))
	t := &Toolchain{peer: p, command: slices.Concat(compiler, tuning, p.language.flags), link: []string{"-lm"}}
	headers := []string{"omp.h"}
	if lib := p.library; lib != nil {
		if err := t.use(lib); err != nil {
			return nil, err
		}
		headers = append(headers, lib.header)
	}
	if err := t.readMacros(ctx, headers); err != nil {
		return nil, fmt.Errorf("no working %s compiler with OpenMP (set %s): %w", p.language.name, p.language.compilerVar, err)
	}
	t.Version = compiler[0] + " " + strings.Trim(t.macros["__VERSION__"], `"`)
	if lib := p.library; lib != nil {
		if !t.macros.defines(lib.macroPrefix + "_ENABLE_OPENMP") {
			return nil, fmt.Errorf("the %s in %s was built without OpenMP", lib.name, lib.rootVar)
		}
		t.Version = fmt.Sprintf("%s %s, %s", lib.name, t.macros.version(lib.macroPrefix), t.Version)
	}
	return t, nil
}

// use adds the flags that compile and link against lib.
func (t *Toolchain) use(lib *library) error {
	root := os.Getenv(lib.rootVar)
	if root == "" {
		return fmt.Errorf("%s is not set; point it at a %s installed with OpenMP", lib.rootVar, lib.name)
	}
	root, err := filepath.Abs(root)
	if err != nil {
		return err
	}
	include := filepath.Join(root, "include")
	if _, err := os.Stat(filepath.Join(include, lib.header)); err != nil {
		return fmt.Errorf("%s holds no %s: %w", lib.rootVar, lib.name, err)
	}
	t.command = append(t.command, "-DUSE_"+lib.macroPrefix, "-isystem", include)
	for _, name := range []string{"lib", "lib64"} {
		dir := filepath.Join(root, name)
		t.link = append(t.link, "-L"+dir, "-Wl,-rpath,"+dir)
	}
	t.link = append(t.link, lib.link...)
	return nil
}

func (t *Toolchain) readMacros(ctx context.Context, headers []string) error {
	args := []string{"-dM", "-E", "-x", t.peer.language.name}
	for _, header := range headers {
		args = append(args, "-include", header)
	}
	out, err := t.compile(ctx, "", append(args, os.DevNull))
	t.macros = parseMacros(out)
	return err
}

// compile runs the compiler in dir and returns its standard output.
func (t *Toolchain) compile(ctx context.Context, dir string, args []string) (string, error) {
	cmd := exec.CommandContext(ctx, t.command[0], slices.Concat(t.command[1:], args)...)
	cmd.Dir = dir
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil && stderr.Len() > 0 {
		err = fmt.Errorf("%w\n%s", err, bytes.TrimSpace(stderr.Bytes()))
	}
	return string(out), err
}
