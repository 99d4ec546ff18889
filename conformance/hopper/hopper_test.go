package hopper

import (
	"fmt"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/sinter-go/sinter/internal/compiler"
	"github.com/sinter-go/sinter/internal/compiler/front"
	"github.com/sinter-go/sinter/internal/compiler/technique"
	"github.com/sinter-go/sinter/internal/runtime/cuda"
	"github.com/sinter-go/sinter/internal/runtime/cudatest"
	"github.com/sinter-go/sinter/internal/runtime/devicetest"
	"github.com/sinter-go/sinter/internal/runtime/gpu"
)

// formsOf returns the forms of each kernel in turn.
func formsOf(t *testing.T, off technique.Set, patterns ...string) (sources []string) {
	t.Helper()
	world, err := front.Load("../..", patterns...)
	if err != nil {
		t.Fatal(err)
	}
	world.Off = off
	for _, pkg := range world.Roots {
		compiled, err := compiler.Compile(world, pkg, "", nil)
		if err != nil {
			t.Fatal(err)
		}
		sources = append(sources, compiled.GPUSources()...)
	}
	if len(sources) == 0 {
		t.Fatal("no kernels")
	}
	return sources
}

func distinct(sources []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(sources)))
}

func sourcesOf(t *testing.T, patterns ...string) []string {
	t.Helper()
	return distinct(formsOf(t, 0, patterns...))
}

func useRealCompiler(t *testing.T) {
	t.Helper()
	if !devicetest.Wanted("cuda") {
		t.Skip("not among " + devicetest.OnlyVariable)
	}
	t.Setenv("SINTER_NVRTC_LIBRARY", filepath.Join(cudatest.Toolkit(t), "lib", "libnvrtc.so"))
}

var spillReport = regexp.MustCompile(`(\d+) bytes spill stores`)

// spilling compiles kernels, and returns those whose registers spill.
func spilling(t *testing.T, sources []string) (found []string) {
	t.Helper()
	var group sync.WaitGroup
	var lock sync.Mutex
	for share := range slices.Chunk(sources, len(sources)/runtime.GOMAXPROCS(0)+1) {
		group.Go(func() {
			for _, source := range share {
				_, log, err := cuda.Compile(gpu.Program(cuda.Dialect, source), "sm_90")
				if report := spillReport.FindStringSubmatch(log); err != nil || report == nil {
					t.Errorf("%v\n%s\n%s", err, log, source)
				} else if report[1] != "0" {
					lock.Lock()
					found = append(found, log+source)
					lock.Unlock()
				}
			}
		})
	}
	group.Wait()
	return found
}

// The test driver compiles them too, so a sample takes few.
func TestKernelsCompile(t *testing.T) {
	useRealCompiler(t)
	var sources []string
	for pattern, every := range map[string]int{"./examples/...": 2, "./conformance/...": 20} {
		for i, source := range sourcesOf(t, pattern) {
			if i%every == 0 || !devicetest.IsSample() {
				sources = append(sources, source)
			}
		}
	}
	t.Log(len(sources), "kernels, of which", len(spilling(t, sources)), "spill")
}

func TestBenchmarkKernelsDoNotSpill(t *testing.T) {
	useRealCompiler(t)
	var used []string
	for _, form := range formsOf(t, 0, "./bench") {
		if isBlocked(form) {
			// The form before it is for boxes too small to fill a GPU.
			used = used[:len(used)-1]
		}
		used = append(used, form)
	}
	for _, kernel := range spilling(t, distinct(used)) {
		t.Error(kernel)
	}
}

func TestBenchmarkKernelsLoadWideAndReadOnly(t *testing.T) {
	useRealCompiler(t)
	wanted := []string{`ld(\.global)?\.v(2\.[fu]64|4\.u32)`, `st(\.global)?\.v(2\.[fu]64|4\.u32)`, `ld\.global\.nc\.f64`}
	for _, source := range formsOf(t, 0, "./bench") {
		ptx, _, err := cuda.Compile(gpu.Program(cuda.Dialect, source), "compute_90")
		if err != nil {
			t.Fatal(err)
		}
		if wanted = slices.DeleteFunc(wanted, func(instruction string) bool { return regexp.MustCompile(instruction).Match(ptx) }); len(wanted) == 0 {
			return
		}
	}
	t.Errorf("no %s", wanted)
}

func TestSpillsAreNoticed(t *testing.T) {
	useRealCompiler(t)
	loads, stores := "", ""
	for i := range 200 {
		loads, stores = loads+fmt.Sprintf("const u64 x%[1]d = p[%[1]d];", i), stores+fmt.Sprintf("p[%d] = x%d;", i, 199-i)
	}
	if len(spilling(t, []string{"KERNEL(1) { volatile u64 *p = &WORD(ARGUMENT(0), 0);" + loads + stores + "}"})) != 1 {
		t.Error("200 live words fit in registers")
	}
}
