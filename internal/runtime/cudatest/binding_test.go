//go:build !sinter_nodrivers

package cudatest

import (
	"runtime"
	"strings"
	"testing"
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/cuda"
	"github.com/sinter-go/sinter/internal/runtime/gpu"
)

const storeKernel = `
struct arguments { unsigned long long word[2]; };
extern "C" __global__ void sinter_kernel(const arguments a, const volatile unsigned *stops) {
	*(unsigned char *)a.word[0] = a.word[1] + stops[0];
}`

var onHeap = new(byte)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func enter(t *testing.T) gpu.Driver {
	t.Helper()
	Use(t)
	driver, err := cuda.Open(0)
	must(t, err)
	// After a fault, closing reports it again.
	t.Cleanup(func() { _ = driver.Close() })
	must(t, driver.Enter())
	t.Cleanup(driver.Leave)
	return driver
}

func TestKernelReachesDeviceMemoryButNotGoMemory(t *testing.T) {
	driver := enter(t)
	kernel, _, err := driver.Compile(storeKernel)
	must(t, err)
	address, err := driver.Allocate(1)
	must(t, err)
	driver.Stops()[0] = 2
	must(t, kernel.Launch(1, 1, 0, []uint64{uint64(address), 40}))
	must(t, driver.Download(driver.Staging()[:1], address))
	must(t, driver.Wait())
	if got := driver.Staging()[0]; got != 42 {
		t.Errorf("the kernel stored %d, want 42", got)
	}

	must(t, kernel.Launch(1, 1, 0, []uint64{uint64(uintptr(unsafe.Pointer(onHeap))), 40}))
	if err := driver.Wait(); err == nil || !strings.Contains(err.Error(), "ILLEGAL_ADDRESS") || *onHeap != 0 {
		t.Errorf("a store to Go's memory left %d there, and gave the error %v", *onHeap, err)
	}

	defer func() {
		if _, ok := recover().(runtime.Error); !ok {
			t.Error("a nil dereference did not panic")
		}
	}()
	t.Log(*nowhere)
}

var nowhere *int

func TestCompilerErrorsComeFromNVRTC(t *testing.T) {
	// The host's compiler would accept this.
	_, _, err := enter(t).Compile("int on_host() { return 0; }" + storeKernel)
	if err == nil || !strings.Contains(err.Error(), "host function") {
		t.Errorf("got %v, want NVRTC's complaint about a host function", err)
	}
}
