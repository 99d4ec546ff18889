// Package batch compiles and runs many programs as one package, outside the checkout, and says which failed and how.
package batch

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// A Workshop is a scratch folder with a compiler, and a Go build cache of its own.
type Workshop struct {
	// Checkout is the root of Sinter's source, and Dir the scratch folder.
	Checkout, Dir string
	// Version identifies the compiler and its runtime.
	Version string
	// Time is the processor time that each stage has taken.
	Time     map[Stage]time.Duration
	compiler string
}

// A Stage is a step in trying a batch.
type Stage string

// The stages, in order.
const (
	Generating Stage = "gen"
	Building   Stage = "build"
	Running    Stage = "run"
)

// findCheckout returns the root of the checkout that holds the current folder.
func findCheckout() (string, error) {
	out, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/sinter-go/sinter").Output()
	if err != nil {
		return "", fmt.Errorf("finding Sinter's source; run this in a checkout: %w", err)
	}
	return string(bytes.TrimSpace(out)), nil
}

// Open builds the checkout's compiler with any further build flags. Several processes may share a folder.
func Open(ctx context.Context, dir string, buildFlags ...string) (*Workshop, error) {
	checkout, err := findCheckout()
	if err != nil {
		return nil, err
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	w := &Workshop{Checkout: checkout, Dir: dir, Time: map[Stage]time.Duration{}}
	if err := os.MkdirAll(w.cache(), 0o777); err != nil {
		return nil, err
	}
	w.compiler = filepath.Join(dir, "sinter-"+rand.Text())
	build := exec.CommandContext(ctx, "go", append(append([]string{"build", "-buildvcs=false", "-o", w.compiler}, buildFlags...), "./cmd/sinter")...)
	build.Dir = checkout
	if out, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("building the compiler: %w\n%s", err, out)
	}
	binary, err := os.ReadFile(w.compiler)
	w.Version = fmt.Sprintf("%.6x", sha256.Sum256(binary))
	return w, err
}

// Close removes the compiler.
func (w *Workshop) Close() error { return os.Remove(w.compiler) }

func (w *Workshop) cache() string { return filepath.Join(w.Dir, "gocache") }

// commandLimit turns a compiler that never finishes into a failure.
const commandLimit = 20 * time.Minute

// run returns a command's output, and whether it succeeded. An error means that it could not be tried.
func (w *Workshop) run(ctx context.Context, stage Stage, dir string, env []string, name string, args ...string) (string, bool, error) {
	limited, cancel := context.WithTimeout(ctx, commandLimit)
	defer cancel()
	cmd := exec.CommandContext(limited, name, args...)
	cmd.Dir, cmd.WaitDelay = dir, time.Second
	// Collecting garbage is otherwise a third of the time of the compilers that are written in Go.
	cmd.Env = append(append(os.Environ(), "GOCACHE="+w.cache(), "GOWORK="+filepath.Join(dir, "go.work"), "GOGC=400", "GOMEMLIMIT=3GiB"), env...)
	out, err := cmd.CombinedOutput()
	if ctx.Err() != nil {
		return "", false, ctx.Err()
	} else if cmd.ProcessState == nil {
		return "", false, err
	}
	w.Time[stage] += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	if err != nil {
		out = fmt.Appendln(out, err)
	}
	return string(out), err == nil, nil
}

// evict removes what a batch's module put in the build cache. The go command treats that as a miss.
func (w *Workshop) evict(module string, since time.Time) error {
	return filepath.WalkDir(w.cache(), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, "-d") || entry.IsDir() {
			return ignoreMissing(err)
		}
		// File times are coarser than the clock.
		if info, err := entry.Info(); err != nil || info.ModTime().Before(since.Add(-time.Second)) {
			return ignoreMissing(err)
		}
		content, err := os.ReadFile(path)
		if bytes.Contains(content, []byte(module)) {
			err = os.Remove(path)
		}
		return ignoreMissing(err)
	})
}

// ignoreMissing allows for another process that cleans up at the same time.
func ignoreMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
