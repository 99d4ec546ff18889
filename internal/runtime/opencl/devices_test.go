//go:build linux && (amd64 || arm64) && !sinter_nodrivers

package opencl

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/sinter-go/sinter/internal/runtime/gpu"

	"github.com/sinter-go/sinter/internal/runtime/drivertest"
	"github.com/sinter-go/sinter/internal/runtime/testenv"
)

func needFile(t *testing.T, path string) {
	t.Helper()
	if _, err := os.Stat(path); err != nil {
		testenv.Missing(t, path)
	}
}

const header = "/usr/include/CL/cl.h"

func TestBindingMatchesHeaders(t *testing.T) {
	needFile(t, header)
	// With this version the headers declare nothing newer.
	source := "#define CL_TARGET_OPENCL_VERSION 120\n#include <CL/cl.h>\n#include <CL/cl_ext.h>\n"
	for status, name := range statusNames {
		source += fmt.Sprintf("static_assert(%s == %d, %[1]q);\n", name, status)
	}
	drivertest.CheckBinding(t, source)
}

func useImaginaryPlatforms(t *testing.T) {
	const source = "testdata/platforms.c"
	needDevice(t)
	needFile(t, header)
	needFile(t, source)
	if _, err := exec.LookPath("gcc"); err != nil {
		testenv.Missing(t, "gcc")
	}
	// The real loader supplies the functions that are looked up and never called.
	library := filepath.Join(t.TempDir(), "libplatforms.so")
	if output, err := exec.Command("gcc", "-shared", "-fPIC", "-o", library, source, "-Wl,--no-as-needed", "-l:libOpenCL.so.1").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	t.Setenv(libraryVariable, library)
}

func TestUnsuitableDevices(t *testing.T) {
	useImaginaryPlatforms(t)
	want := []gpu.Description{{Name: "singles", Processor: false}, {Name: "plain", Processor: false}, {Name: "narrow", Processor: false}, {Name: "big", Processor: false}, {Name: "simulator", Processor: false}, {Name: "processor", Processor: true}}
	if got, err := Devices(); err != nil || !slices.Equal(got, want) {
		t.Fatalf("got %v, %v; want %v", got, err, want)
	}
	for index, reason := range []string{"no doubles", "no 64-bit atomics", "32-bit", "big-endian", "no compiler", "older than OpenCL 1.2"} {
		_, err := Open(index)
		drivertest.CheckError(t, err, want[index].Name, reason)
	}
	for _, index := range []int{-1, len(want)} {
		_, err := Open(index)
		drivertest.CheckError(t, err, fmt.Sprint("no OpenCL device ", index), "0 (singles)", "5 (processor)")
	}
}

func TestBadLibraryIsForgotten(t *testing.T) {
	for library, reason := range map[string]string{filepath.Join(t.TempDir(), "absent.so"): "no OpenCL library", "libm.so.6": "lacks clGetPlatformIDs"} {
		t.Run(reason, func(t *testing.T) {
			t.Setenv(libraryVariable, library)
			_, err := Open(0)
			drivertest.CheckError(t, err, library, reason, libraryVariable)
		})
	}
	open(t)
}

func TestNoPlatform(t *testing.T) {
	if inChild {
		_, err := Open(0)
		drivertest.CheckError(t, err, "no OpenCL platform", "install")
		return
	}
	needDevice(t)
	rerun(t, t.Name(), "OCL_ICD_VENDORS="+t.TempDir())
}
