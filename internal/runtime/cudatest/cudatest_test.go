package cudatest

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestDriver runs the checks in testdata, which call the libraries through the real headers.
func TestDriver(t *testing.T) {
	Use(t)
	// Go's test cache sees only the files that this process reads, so the compiler gets a copy.
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	program := filepath.Join(folder, "checks")
	run(t, "g++", "-std=c++17", "-pthread", "-isystem", filepath.Join(Toolkit(t), "include"), "-o", program,
		filepath.Join(folder, "main.cpp"), os.Getenv("SINTER_CUDA_LIBRARY"), os.Getenv("SINTER_NVRTC_LIBRARY"))
	var log string
	checks := 0
	for line := range strings.Lines(run(t, program, "testdata/probe.cu")) {
		verdict, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		if verdict != "ok" && verdict != "failed" {
			log += line
			continue
		}
		t.Run(name, func(t *testing.T) {
			if verdict == "failed" {
				t.Error(log)
			}
		})
		log = ""
		checks++
	}
	if checks == 0 {
		t.Errorf("no check ran:\n%s", log)
	}
}

func run(t *testing.T, program string, arguments ...string) string {
	t.Helper()
	output, err := exec.Command(program, arguments...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, output)
	}
	return string(output)
}

func TestEnvironmentWithoutToolkit(t *testing.T) {
	for _, folder := range []string{"", t.TempDir()} {
		t.Setenv("SINTER_TEST_CUDA", folder)
		if _, err := Environment(); !errors.Is(err, ErrMissing) {
			t.Errorf("with the toolkit %q: got %v, want ErrMissing", folder, err)
		}
	}
}
