// Package cudatest lets tests use the CUDA device on a machine without a GPU. It builds a stand-in
// for the driver library, which runs kernels on host threads and rejects what the real driver
// documents as invalid, and a shim over the real NVRTC that hands it each kernel's source.
// It is for tests only, and says nothing about speed.
//
// A kernel's stray or misaligned access, integer division by zero or divergent barrier spoils its
// context, and is described on standard error. Kernels may have one shared array, a dynamic one
// called shared_words. Warp functions are absent. Arithmetic is the host's, so its math functions,
// and its conversions of floats that are out of range, are not a GPU's.
package cudatest

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/sinter-go/sinter/internal/runtime/dynlib"
	"github.com/sinter-go/sinter/internal/runtime/testenv"
)

// Environment variables that shape the test driver. It reads them with C's getenv.
const (
	// DevicesVariable is the number of devices, 1 by default. It is read at each call.
	DevicesVariable = "SINTER_TEST_CUDA_DEVICES"
	// PeersVariable is 0 if the devices cannot address each other. It is read at each call.
	PeersVariable = "SINTER_TEST_CUDA_PEERS"
	// MemoryVariable is a device's memory in bytes, 2 GB by default. It is read at each call.
	MemoryVariable = "SINTER_TEST_CUDA_MEMORY"
	// ArchitectureVariable is the compute capability, 90 by default. It is read at each call.
	ArchitectureVariable = "SINTER_TEST_CUDA_ARCHITECTURE"
)

// ErrMissing is what an error from [Environment] wraps when the machine lacks the software.
var ErrMissing = errors.New("the CUDA test driver cannot be built here")

// Toolkit returns the folder that holds include/cuda.h and lib/libnvrtc.so.
func Toolkit(t testing.TB) string {
	t.Helper()
	folder, err := findToolkit()
	if err != nil {
		testenv.Missing(t, err.Error())
	}
	return folder
}

// Use makes the CUDA device load the test libraries for the rest of the test.
func Use(t testing.TB) {
	t.Helper()
	settings, err := Environment()
	if errors.Is(err, ErrMissing) {
		testenv.Missing(t, err.Error())
	} else if err != nil {
		t.Fatal(err)
	}
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		t.Setenv(name, value)
	}
}

// Barriers counts those that blocks have passed in this process. It fails the test unless the test driver is in use.
func Barriers(t testing.TB) int {
	t.Helper()
	library, err := dynlib.Open(os.Getenv("SINTER_CUDA_LIBRARY"))
	if err != nil {
		t.Fatal(err)
	}
	count := library.Func("test_driver_barriers")
	if err := library.Missing(); err != nil {
		t.Fatal(err)
	}
	return int(count.Call())
}

// Environment builds the test libraries unless they are cached, and returns the NAME=value
// settings that make the CUDA device load them.
func Environment() ([]string, error) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		return nil, fmt.Errorf("%w: it needs Linux on x86-64", ErrMissing)
	}
	toolkit, err := findToolkit()
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrMissing, err)
	}
	compiler, err := exec.LookPath("g++")
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrMissing, err)
	}
	folder, err := build(compiler, toolkit)
	if err != nil {
		return nil, fmt.Errorf("building the CUDA test driver: %w", err)
	}
	return []string{
		"SINTER_CUDA_LIBRARY=" + filepath.Join(folder, driverLibrary),
		"SINTER_NVRTC_LIBRARY=" + filepath.Join(folder, nvrtcLibrary),
	}, nil
}

func findToolkit() (string, error) {
	const advice = "set SINTER_TEST_CUDA to a CUDA toolkit folder with include/cuda.h and lib/libnvrtc.so"
	folder := os.Getenv("SINTER_TEST_CUDA")
	if folder == "" {
		return "", errors.New(advice)
	}
	for _, file := range []string{"include/cuda.h", "lib/libnvrtc.so"} {
		if _, err := os.Stat(filepath.Join(folder, file)); err != nil {
			return "", fmt.Errorf("%s (%w)", advice, err)
		}
	}
	return filepath.Abs(folder)
}
