//go:build linux && (amd64 || arm64) && !sinter_nodrivers

package cuda

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sinter-go/sinter/internal/runtime/cudatest"
	"github.com/sinter-go/sinter/internal/runtime/drivertest"
)

func useRealNVRTC(t *testing.T) {
	t.Helper()
	t.Setenv(nvrtcVariable, filepath.Join(cudatest.Toolkit(t), "lib/libnvrtc.so"))
}

func TestCubinComesWithAReport(t *testing.T) {
	useRealNVRTC(t)
	cubin, log, err := Compile(smallKernel, "sm_90")
	must(t, err)
	if !bytes.HasPrefix(cubin, []byte("\x7fELF")) || !strings.Contains(log, "0 bytes spill stores") || !strings.Contains(log, " registers") {
		t.Errorf("got %.4q with the log %q", cubin, log)
	}
	drivertest.CheckSignals(t)
}

func TestArithmeticIsExact(t *testing.T) {
	useRealNVRTC(t)
	ptx, _, err := Compile(drivertest.Source(prelude, 1, `float *x = (float *)words.w[0]; x[0] = sqrtf(x[1] * x[2] + x[3]) / x[4];`), "compute_75")
	must(t, err)
	// Only instructions that name their rounding are safe from later contraction.
	for _, want := range []string{".target sm_75", "mul.rn.f32", "add.rn.f32", "sqrt.rn.f32", "div.rn.f32"} {
		if !bytes.Contains(ptx, []byte(want)) {
			t.Errorf("no %s in\n%s", want, ptx)
		}
	}
	if bytes.IndexByte(ptx, 0) >= 0 {
		t.Error("the text holds a NUL")
	}
}

func TestCompileErrors(t *testing.T) {
	useRealNVRTC(t)
	_, _, err := Compile("int x = undeclared_name;", "sm_90")
	drivertest.CheckError(t, err, "NVRTC_ERROR_COMPILATION", "undeclared_name")
	_, _, err = Compile(smallKernel, "sm_1")
	drivertest.CheckError(t, err, "NVRTC_ERROR_INVALID_OPTION")
}

func TestArchitectureFor(t *testing.T) {
	useRealNVRTC(t)
	n, err := loadNVRTC(searchForNVRTC(12))
	must(t, err)
	for capability, want := range map[int]string{90: "sm_90", 79: "compute_75", 99: "compute_90"} {
		if got, err := n.architectureFor(capability); got != want {
			t.Errorf("for %d got %q, %v; want %q", capability, got, err, want)
		}
	}
	_, err = n.architectureFor(20)
	drivertest.CheckError(t, err, "sm_20", "older")
}

// TestNVRTCBehindALink runs in a new process, since the loader would otherwise know NVRTC's builtins already.
func TestNVRTCBehindALink(t *testing.T) {
	if os.Getenv("SINTER_TEST_CHILD") != "" {
		_, _, err := Compile(smallKernel, "compute_75")
		must(t, err)
		return
	}
	link := filepath.Join(t.TempDir(), "libnvrtc.so")
	must(t, os.Symlink(filepath.Join(cudatest.Toolkit(t), "lib/libnvrtc.so"), link))
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "SINTER_TEST_CHILD=1", nvrtcVariable+"="+link, "LD_LIBRARY_PATH=")
	if output, err := child.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestSearchForNVRTC(t *testing.T) {
	t.Setenv(nvrtcVariable, "")
	t.Setenv("CUDA_HOME", "/home")
	t.Setenv("CUDA_PATH", "/path")
	t.Setenv("CONDA_PREFIX", "/conda")
	want := []string{
		"libnvrtc.so.12", "/home/lib64/libnvrtc.so.12", "/path/lib64/libnvrtc.so.12", "/conda/lib/libnvrtc.so.12",
		"/usr/local/cuda/lib64/libnvrtc.so.12", "libnvrtc.so.11.2", "libnvrtc.so.13", "libnvrtc.so",
	}
	got := slices.DeleteFunc(searchForNVRTC(12).candidates, func(name string) bool { return !slices.Contains(want, name) })
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
