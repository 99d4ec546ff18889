package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"

	"github.com/sinter-go/sinter/internal/runtime/cudatest"
	"github.com/sinter-go/sinter/internal/runtime/opencl"
	"github.com/sinter-go/sinter/internal/runtime/testenv"
	// The scripts build against the runtime, so a change to it must invalidate cached results.
	_ "github.com/sinter-go/sinter/rt"
	_ "github.com/sinter-go/sinter/sintertest"
)

const modulePath = "github.com/sinter-go/sinter"

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"sinter": main})
}

// TestScripts runs each script in a module of its own, outside the checkout, as a user would.
func TestScripts(t *testing.T) { runScripts(t, "testdata") }

// TestInstalling builds all of Sinter several times over, so it has a name that the Makefile can leave out.
func TestInstalling(t *testing.T) {
	t.Parallel()
	runScripts(t, filepath.Join("testdata", "installing"))
}

func runScripts(t *testing.T, dir string) {
	if testing.Short() {
		t.Skip("the scripts build programs")
	}
	checkout := checkoutRoot(t)
	files, settings := userModule(t, checkout), goSettings(t)
	tool, err := exec.LookPath("sinter")
	if err != nil {
		t.Fatal(err)
	}
	testDriver, errDriver := cudatest.Environment()
	if errors.Is(errDriver, cudatest.ErrMissing) {
		t.Run("cuda", func(t *testing.T) { testenv.Missing(t, errDriver.Error()) })
	} else if errDriver != nil {
		t.Fatal(errDriver)
	}
	_, errOpenCL := opencl.Devices()
	conditions := map[string]bool{"cgo": settings["CGO_ENABLED"] == "1", "cuda": errDriver == nil, "opencl": errOpenCL == nil}
	testscript.Run(t, testscript.Params{
		Dir:                 dir,
		RequireExplicitExec: true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "publish": publish, "replace": replace},
		Condition: func(name string) (bool, error) {
			holds, known := conditions[name]
			if !known {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			return holds, nil
		},
		Setup: func(env *testscript.Env) error {
			for name, value := range settings {
				env.Setenv(name, value)
			}
			// A script that wants the CUDA test driver takes the prefix off.
			for _, setting := range testDriver {
				env.Vars = append(env.Vars, "TEST_"+setting)
			}
			env.Setenv("GOWORK", "off")
			env.Setenv("SINTER", tool)
			env.Setenv("CHECKOUT", checkout)
			env.Setenv("XDG_CACHE_HOME", filepath.Join(env.WorkDir, ".cache"))
			// Compiling C is slow, so only the script about it turns cgo on.
			env.Setenv("CGO_ENABLED", "0")
			var errs []error
			for name, text := range files {
				errs = append(errs, os.WriteFile(filepath.Join(env.WorkDir, name), []byte(text), 0o666))
			}
			return errors.Join(errs...)
		},
	})
}

// userModule returns the go.mod and go.sum of a module that depends on this checkout.
func userModule(t *testing.T, checkout string) map[string]string {
	files := map[string]string{}
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(filepath.Join(checkout, name))
		if err != nil {
			t.Fatal(err)
		}
		files[name] = string(text)
	}
	files["go.mod"] = strings.Replace(files["go.mod"], "module "+modulePath, "module example.com/user", 1) +
		fmt.Sprintf("\nrequire %[1]s v0.0.0\n\nreplace %[1]s => %[2]q\n\ntool %[1]s/cmd/sinter\n", modulePath, checkout)
	return files
}

// goSettings lets the scripts, which have no home folder, share the caller's caches and toolchain.
func goSettings(t *testing.T) (settings map[string]string) {
	out, err := exec.Command("go", "env", "-json",
		"CC", "CGO_ENABLED", "GOCACHE", "GOMODCACHE", "GOPATH", "GOPROXY", "GOSUMDB", "GOTOOLCHAIN").Output()
	if err == nil {
		err = json.Unmarshal(out, &settings)
	}
	if err != nil {
		t.Fatal(err)
	}
	return settings
}

// exits is exec with an exact status.
func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits STATUS PROGRAM [ARGS...]")
	}
	status, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// publish adds a version of the module in a folder to the module proxy in the folder "proxy".
func publish(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 3 {
		ts.Fatalf("usage: publish FOLDER MODULE VERSION")
	}
	var archive bytes.Buffer
	ts.Check(zip.CreateFromDir(&archive, module.Version{Path: args[1], Version: args[2]}, ts.MkAbs(args[0])))
	stem := ts.MkAbs(filepath.Join("proxy", args[1], "@v", args[2]))
	ts.Check(os.MkdirAll(filepath.Dir(stem), 0o777))
	versions, _ := os.ReadFile(filepath.Join(filepath.Dir(stem), "list"))
	ts.Check(os.WriteFile(filepath.Join(filepath.Dir(stem), "list"), fmt.Appendln(versions, args[2]), 0o666))
	ts.Check(os.WriteFile(stem+".zip", archive.Bytes(), 0o666))
	ts.Check(os.WriteFile(stem+".mod", []byte(ts.ReadFile(filepath.Join(args[0], "go.mod"))), 0o666))
	ts.Check(os.WriteFile(stem+".info", fmt.Appendf(nil, `{"Version": %q}`, args[2]), 0o666))
}

// replace edits a file as its author would.
func replace(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 3 {
		ts.Fatalf("usage: replace FILE OLD NEW")
	}
	text := ts.ReadFile(args[0])
	if !strings.Contains(text, args[1]) {
		ts.Fatalf("%s does not contain %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, args[1], args[2])), 0o666))
}
