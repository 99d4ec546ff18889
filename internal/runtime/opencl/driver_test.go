//go:build linux && (amd64 || arm64) && !sinter_nodrivers

package opencl

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/sinter-go/sinter/internal/runtime/drivertest"
	"github.com/sinter-go/sinter/internal/runtime/gpu"
	"github.com/sinter-go/sinter/internal/runtime/testenv"
)

func prelude() string {
	var parameters, choice string
	for slot := range slots {
		parameters += fmt.Sprintf(", __global char *b%d", slot)
		choice += fmt.Sprintf("(a) >> 48 == %d ? b%d : ", slot+1, slot)
	}
	return `typedef ulong u64;
#define KERNEL __kernel void sinter_kernel(Words words, __global volatile uint *stops, __local ulong *shared` + parameters + `) {
#define AT(a) ((__global u64 *)((` + choice + `b0) + ((a) & 0xffffffffffffUL)))
#define GROUP get_group_id(0)
#define THREAD get_local_id(0)
#define THREADS get_local_size(0)
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE)`
}

var subject = drivertest.Subject{Open: func() (gpu.Driver, error) { return Open(0) }, Prelude: prelude()}

func needDevice(t testing.TB) {
	t.Helper()
	if _, err := Devices(); err != nil {
		testenv.Missing(t, err.Error())
	}
}

func open(t testing.TB) *driver {
	t.Helper()
	needDevice(t)
	d, err := Open(0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := d.Close(); err != nil {
			t.Error(err)
		}
	})
	return d.(*driver)
}

// inChild is set in a process that rerun has started.
var inChild = os.Getenv("SINTER_TEST_CHILD") != ""

// rerun runs a test in a new process, since OpenCL starts once and reads its settings then.
func rerun(t *testing.T, test string, settings ...string) string {
	t.Helper()
	child := exec.Command(os.Args[0], "-test.v", "-test.timeout=5m", "-test.run=^"+test+"$")
	child.Env = append(append(os.Environ(), "SINTER_TEST_CHILD=1", "SINTER_TEST_REQUIRE=1"), settings...)
	output, err := child.CombinedOutput()
	if err != nil || !strings.Contains(string(output), "--- PASS: "+test+" ") {
		t.Fatalf("%s with %v: %v\n%s", test, settings, err, output)
	}
	return string(output)
}

func TestContract(t *testing.T) {
	needDevice(t)
	drivertest.Contract(t, subject)
}

func TestContractUnderOclgrind(t *testing.T) {
	command, err := exec.LookPath("oclgrind")
	if err != nil {
		testenv.Missing(t, "oclgrind")
	}
	library := filepath.Join(filepath.Dir(command), "../lib/oclgrind/liboclgrind-rt-icd.so")
	log := filepath.Join(t.TempDir(), "log")
	rerun(t, "TestContract", "OCL_ICD_VENDORS="+library, "OCLGRIND_DATA_RACES=1", "OCLGRIND_LOG="+log)
	if report, err := os.ReadFile(log); err != nil || len(report) > 0 {
		t.Errorf("Oclgrind's log: %v\n%s", err, report)
	}
}

func TestConcurrentFirstUse(t *testing.T) {
	if inChild {
		drivertest.Concurrent(t, subject)
		return
	}
	needDevice(t)
	rerun(t, t.Name(), "POCL_CACHE_DIR="+t.TempDir())
}

func TestMemoryRunsOut(t *testing.T) {
	d := open(t)
	d.info.Memory = 3 << 20
	first, err := d.Allocate(2 << 20)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := d.Allocate(2 << 20); !errors.Is(err, gpu.ErrNoMemory) {
		t.Errorf("allocating more than is left: %v", err)
	}
	if err := d.Free(first); err != nil {
		t.Fatal(err)
	}
	if _, err := d.Allocate(3 << 20); err != nil {
		t.Errorf("allocating what was freed: %v", err)
	}
}

func TestHostRefusesMemory(t *testing.T) {
	d := open(t)
	if !d.info.Processor {
		t.Skip("the device has memory of its own")
	}
	if !inChild {
		rerun(t, t.Name())
		return
	}
	status, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		t.Fatal(err)
	}
	var pages uint64
	if _, err := fmt.Sscan(string(status), &pages); err != nil {
		t.Fatal(err)
	}
	limit := pages*uint64(os.Getpagesize()) + d.info.MaxAllocation/2
	if err := syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: limit, Max: limit}); err != nil {
		t.Fatal(err)
	}
	if _, err := d.Allocate(d.info.MaxAllocation); !errors.Is(err, gpu.ErrNoMemory) {
		t.Errorf("allocating more than the process may have: %v", err)
	}
}

func TestStrayAddresses(t *testing.T) {
	d := open(t)
	at, err := d.Allocate(64)
	if err != nil {
		t.Fatal(err)
	}
	for _, stray := range []gpu.Address{0, 4096, at + 57, at + 65, at + 1<<offsetBits, (slots + 1) << offsetBits} {
		for _, err := range []error{
			d.Upload(stray, d.staging[:8]), d.Download(d.staging[:8], stray), d.Copy(stray, at, 8), d.Copy(at, stray, 8), d.Zero(stray, 8),
		} {
			drivertest.CheckError(t, err, "no allocation holds 8 bytes")
		}
	}
}

func TestErrorsAreNamed(t *testing.T) {
	_, _, err := open(t).Compile("nonsense")
	drivertest.CheckError(t, err, "clBuildProgram: CL_BUILD_PROGRAM_FAILURE")
}

func BenchmarkLaunch(b *testing.B) {
	d := open(b)
	k, _, err := d.Compile(drivertest.Source(prelude(), 16, ""))
	if err != nil {
		b.Fatal(err)
	}
	words := make([]uint64, 16)
	for b.Loop() {
		if err := errors.Join(k.Launch(1, 1, 0, words), d.Wait()); err != nil {
			b.Fatal(err)
		}
	}
}
