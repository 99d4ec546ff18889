package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sinter-go/sinter/internal/compiler"
	"github.com/sinter-go/sinter/internal/compiler/front"
	"github.com/sinter-go/sinter/internal/compiler/ir"
	"github.com/sinter-go/sinter/internal/compiler/technique"
	"github.com/sinter-go/sinter/internal/compiler/tuning"
	"github.com/sinter-go/sinter/internal/ensemble"
	"github.com/sinter-go/sinter/internal/runtime/device"
)

// This file compiles a whole program for one device, and leaves its folder as it is.

const runtimePath = ir.ModulePath + "/rt"

func buildCommand(flags *flag.FlagSet) func([]string) error {
	output := flags.String("o", "", "the `file` to write")
	accelerator, off := flags.Bool("accelerator", false, "build for cuda and opencl, and not for cpu"), offFlag(flags)
	return func(args []string) error {
		if len(args) != 1 || *output == "" {
			return errMisuse
		}
		return withScratch(func(scratch string) error {
			goFlags, err := runtimeFlags(scratch)
			if err != nil {
				return err
			}
			return buildDirect(args[0], &front.Direct{Accelerator: *accelerator, Native: !*accelerator, InstructionSet: -1}, *off, *output, scratch, goFlags)
		})
	}
}

// directProgram returns the program from the cache, after building it if need be, unless pattern is a file from sinter build.
// scratch is a folder that outlasts its use.
func directProgram(pattern string, d *device.Device, off technique.Set, scratch string) (ensemble.Program, error) {
	if err := checkPatterns([]string{pattern}); err != nil {
		return ensemble.Program{}, err
	}
	if info, err := os.Stat(pattern); err == nil && info.Mode().IsRegular() {
		file, err := filepath.Abs(pattern)
		return ensemble.Program{Path: file, Name: filepath.Base(file), Identity: fmt.Sprint(info.Size(), " ", info.ModTime().Unix())}, err
	}
	flags, err := runtimeFlags(scratch)
	if err != nil {
		return ensemble.Program{}, err
	}
	direct := &front.Direct{Accelerator: len(d.GPUs) > 0, Native: len(d.GPUs) == 0 && d.CPU.Native, InstructionSet: int(d.CPU.InstructionSet)}
	program, cacheable := identify(pattern, flags, fmt.Sprint(*direct, off, os.Getenv("GOFLAGS")))
	folder, err := cacheFolder("programs")
	if cacheable = cacheable && err == nil; !cacheable {
		folder = scratch
	}
	program.Path = filepath.Join(folder, executable(program.Path))
	if now := time.Now(); cacheable && os.Chtimes(program.Path, now, now) == nil {
		return program, nil
	}
	// No other run sees half a file.
	draft := fmt.Sprint(program.Path, ".", os.Getpid())
	if err = buildDirect(pattern, direct, off, draft, scratch, flags); err == nil {
		err = os.Rename(draft, program.Path)
	}
	return program, err
}

// buildDirect generates the twins of the packages that the program imports, as run does.
func buildDirect(pattern string, direct *front.Direct, off technique.Set, binary, scratch string, flags []string) error {
	world, err := loadMain(pattern, off)
	if err != nil {
		return err
	}
	world.Direct = direct
	onDisk, overlay, err := generate(world, (*compiler.Package).Emit)
	if err != nil {
		return err
	} else if overlay == nil {
		return fmt.Errorf("sinter: %s has no func main", pattern)
	} else if err := apply(onDisk); err != nil {
		return err
	}
	return buildOverlaid(overlay, world.Roots[0].PkgPath, binary, scratch, flags...)
}

// identify names a program after all that it is built from, by the go command's own hashes. There are none if it does not build as it stands.
func identify(pattern string, flags []string, settings string) (p ensemble.Program, cacheable bool) {
	const format = "{{if and (not .DepOnly) (eq .Name `main`)}}main {{.ImportPath}} {{end}}{{or .BuildID .Standard}}{{if not .DepOnly}} in {{.Dir}}{{end}}"
	list, err := exec.Command("go", slices.Concat([]string{"list", "-export", "-deps", "-f", format}, flags, []string{pattern, runtimePath, "runtime/cgo"})...).Output()
	_, main, _ := strings.Cut(string(list), "main ")
	main, _, _ = strings.Cut(main, " ")
	p.Name, p.Identity = path.Base(main), fmt.Sprintf("%.12x", sha256.Sum256(list))
	for line := range strings.Lines(string(list)) {
		if _, dir, found := strings.Cut(strings.TrimSpace(line), " in "); found {
			// The go command does not count this among a package's files.
			tuned, _ := os.ReadFile(filepath.Join(dir, tuning.Name))
			settings += string(tuned)
		}
	}
	self, errSelf := os.Executable()
	compiler, errStat := os.Stat(self)
	if errors.Join(err, errSelf, errStat) != nil {
		p.Name, p.Path = filepath.Base(pattern), "program"
		return p, false
	}
	dir, _ := os.Getwd()
	p.Path = fmt.Sprintf("%.16x", sha256.Sum256(fmt.Append(list, settings, dir, self, compiler.Size(), compiler.ModTime().UnixNano())))
	return p, true
}

// runtimeFlags returns those with which the go command builds an instance. A module that imports only package par may lack
// what the runtime needs in its go.mod and go.sum, so the go command gets copies that it may complete.
func runtimeFlags(scratch string) ([]string, error) {
	out, err := exec.Command("go", "env", "GOMOD", "GOWORK", "GOFLAGS").Output()
	if err != nil {
		return nil, fmt.Errorf("running the go command: %w", err)
	}
	settings := strings.Split(strings.ReplaceAll(string(out), "\r", ""), "\n")
	module, workspace, given := settings[0], settings[1], settings[2]
	_, errVendor := os.Stat(filepath.Join(filepath.Dir(module), "vendor", "modules.txt"))
	if filepath.Base(module) != "go.mod" || workspace != "" && workspace != "off" || errVendor == nil || strings.Contains(given, "-modfile") {
		return nil, nil
	}
	var sums []byte
	for _, dir := range []string{filepath.Dir(module), sinterFolder()} {
		text, _ := os.ReadFile(filepath.Join(dir, "go.sum"))
		sums = append(append(sums, text...), '\n')
	}
	text, err := os.ReadFile(module)
	copied := filepath.Join(scratch, "go.mod")
	return []string{"-mod=mod", "-modfile=" + copied}, errors.Join(err, os.WriteFile(copied, text, 0o666), os.WriteFile(filepath.Join(scratch, "go.sum"), sums, 0o666))
}

// sinterFolder returns that of the version which the user's module has, or "".
func sinterFolder() string {
	out, _ := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", ir.ModulePath).Output()
	return strings.TrimSpace(string(out))
}

// cacheFolder returns one of the command's, after removing what has not been used in it for a month.
func cacheFolder(name string) (string, error) {
	const lifetime = 30 * 24 * time.Hour
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir = filepath.Join(dir, "sinter", name)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > lifetime {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	// It may exist and be read-only.
	probe, err := os.MkdirTemp(dir, "probe")
	if err != nil {
		return "", err
	}
	return dir, os.Remove(probe)
}
