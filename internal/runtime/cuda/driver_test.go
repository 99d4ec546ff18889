//go:build linux && (amd64 || arm64) && !sinter_nodrivers

package cuda

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/sinter-go/sinter/internal/runtime/cudatest"
	"github.com/sinter-go/sinter/internal/runtime/drivertest"
	"github.com/sinter-go/sinter/internal/runtime/gpu"
	"github.com/sinter-go/sinter/internal/runtime/testenv"
)

const prelude = `typedef unsigned long u64;
#define KERNEL extern "C" __global__ void sinter_kernel(Words words, volatile unsigned *stops) { extern __shared__ u64 shared_words[]; u64 *shared = shared_words;
#define AT(a) ((u64 *)(a))
#define GROUP blockIdx.x
#define THREAD threadIdx.x
#define THREADS blockDim.x
#define BARRIER __syncthreads()`

var (
	subject     = drivertest.Subject{Open: func() (gpu.Driver, error) { return Open(0) }, Prelude: prelude}
	smallKernel = drivertest.Source(prelude, 1, "AT(words.w[0])[THREAD] = 1;")
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func enter(t *testing.T) gpu.Driver {
	t.Helper()
	d, err := Open(0)
	must(t, err)
	t.Cleanup(func() { must(t, d.Close()) })
	must(t, d.Enter())
	t.Cleanup(d.Leave)
	return d
}

func TestBindingMatchesHeaders(t *testing.T) {
	drivertest.CheckBinding(t, "#include <cuda.h>\n#include <nvrtc.h>", "-isystem", filepath.Join(cudatest.Toolkit(t), "include"))
}

func TestContract(t *testing.T) {
	cudatest.Use(t)
	drivertest.Contract(t, subject)
}

func TestConcurrentUse(t *testing.T) {
	cudatest.Use(t)
	drivertest.Concurrent(t, subject)
}

// A GPU is never required, so this skips even where other missing things are failures.
func TestContractOnHardware(t *testing.T) {
	if _, err := Devices(); err != nil {
		t.Skip(err)
	}
	drivertest.Contract(t, subject)
	drivertest.Concurrent(t, subject)
}

func TestChoosingADevice(t *testing.T) {
	cudatest.Use(t)
	t.Setenv(cudatest.DevicesVariable, "2")
	devices, err := Devices()
	if err != nil || len(devices) != 2 {
		t.Fatalf("got %v, %v", devices, err)
	}
	second, err := Open(1)
	must(t, err)
	must(t, second.Close())
	for _, index := range []int{-1, 2} {
		_, err = Open(index)
		drivertest.CheckError(t, err, fmt.Sprint("no CUDA device ", index), "1 ("+devices[1].Name+")")
	}
	t.Setenv(cudatest.DevicesVariable, "0")
	_, err = Open(0)
	drivertest.CheckError(t, err, "CUDA_VISIBLE_DEVICES")
}

// TestCloseFreesMemory keeps the shared context alive with a second driver.
func TestCloseFreesMemory(t *testing.T) {
	cudatest.Use(t)
	t.Setenv(cudatest.MemoryVariable, fmt.Sprint(64<<20))
	first, err := Open(0)
	must(t, err)
	must(t, first.Enter())
	_, err = first.Allocate(40 << 20)
	first.Leave()
	must(t, err)

	second := enter(t)
	if _, err = second.Allocate(40 << 20); !errors.Is(err, gpu.ErrNoMemory) {
		t.Errorf("allocating more than is left: %v", err)
	}
	drivertest.CheckError(t, err, "CUDA_ERROR_OUT_OF_MEMORY")
	must(t, first.Close())
	_, err = second.Allocate(40 << 20)
	must(t, err)
}

func TestPTXNeedsNoNVRTC(t *testing.T) {
	cudatest.Use(t)
	ptx, _, err := Compile(smallKernel, "compute_75")
	must(t, err)
	identity := enter(t).Info().Identity

	t.Setenv(nvrtcVariable, filepath.Join(t.TempDir(), "absent.so"))
	d := enter(t)
	if got := d.Info().Identity; got != identity {
		t.Errorf("the identity is %q without NVRTC, and %q with it", got, identity)
	}
	_, _, err = d.Compile(smallKernel)
	drivertest.CheckError(t, err, "no NVRTC", nvrtcVariable)

	// What follows the text in memory must not be read.
	k, err := d.Load(append(ptx, "rubbish"...)[:len(ptx)])
	must(t, err)
	out, err := d.Allocate(8)
	must(t, err)
	must(t, errors.Join(k.Launch(1, 1, 0, []uint64{uint64(out)}), d.Download(d.Staging()[:8], out), d.Wait()))
	if got := d.Staging()[0]; got != 1 {
		t.Errorf("the kernel wrote %d", got)
	}
}

func TestBadLibraries(t *testing.T) {
	for library, reason := range map[string]string{filepath.Join(t.TempDir(), "absent.so"): "no CUDA driver", "libm.so.6": "lacks cuInit"} {
		t.Setenv(driverVariable, library)
		_, err := Open(0)
		drivertest.CheckError(t, err, library, reason, driverVariable)
	}
}

// TestStubLibrary also shows that NVIDIA's own library exports every symbol.
func TestStubLibrary(t *testing.T) {
	stub := filepath.Join(cudatest.Toolkit(t), "lib/stubs/libcuda.so")
	if _, err := os.Stat(stub); err != nil {
		testenv.Missing(t, stub)
	}
	t.Setenv(driverVariable, stub)
	_, err := Open(0)
	drivertest.CheckError(t, err, "cuInit: CUDA_ERROR_STUB_LIBRARY", "install NVIDIA's driver")
}
