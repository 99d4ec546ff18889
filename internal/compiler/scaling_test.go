//go:build unix

package compiler

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"testing"
	"time"

	"golang.org/x/tools/go/packages"

	"github.com/sinter-go/sinter/internal/compiler/front"
	"github.com/sinter-go/sinter/internal/compiler/generated"
)

// programs is a module with a package for each shape and size.
type programs struct {
	dir   string
	world *front.World
}

func loadPrograms(tb testing.TB, shapes []shape, sizes ...int) programs {
	tb.Helper()
	root, err := filepath.Abs("../..")
	if err != nil {
		tb.Fatal(err)
	}
	const module = "github.com/sinter-go/sinter"
	files := map[string]string{"go.mod": "module scaling\ngo 1.26\n", "go.work": fmt.Sprintf("go 1.26.0\nuse .\nuse %q\n", root)}
	for _, s := range shapes {
		for _, n := range sizes {
			files[fmt.Sprintf("%s%d/p.go", s.name, n)] = "package p\nimport \"" + module + "/par\"\n" + s.write(n)
		}
	}
	dir := tb.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			tb.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			tb.Fatal(err)
		}
	}
	world, err := front.Load(dir, "./...")
	if err != nil {
		tb.Fatal(err)
	}
	return programs{dir, world}
}

// generate compiles one program, and returns the bytes of Go and of C that result.
func (p programs) generate(tb testing.TB, s shape, n int) (goBytes, cBytes int) {
	tb.Helper()
	var source *packages.Package
	for _, root := range p.world.Roots {
		if root.PkgPath == fmt.Sprintf("scaling/%s%d", s.name, n) {
			source = root
		}
	}
	pkg, err := Compile(p.world, source, p.dir, nil)
	if err != nil {
		tb.Fatal(err)
	}
	if err := pkg.Emit(); err != nil || pkg.Empty() {
		tb.Fatalf("%s generates nothing: %v", s.name, err)
	}
	c, _, _ := generated.Plain.NativeFiles()
	return len(pkg.output.files[generated.Plain.Go]), len(pkg.output.files[c])
}

// Counts stand in for time, which a busy machine would make unreliable. Quadratic growth gives
// up to 100 times as much, and the allowance is for nesting that has yet to reach its limit.
func TestCompilingGrowsInProportion(t *testing.T) {
	const small, large, allowed = 20, 200, 18
	// The other shapes are slow, or test nothing more.
	quick := []string{"chain", "reductions", "temporaries", "stores", "switch", "continues", "branches", "returns"}
	shapes := slices.DeleteFunc(slices.Concat(manyLoops, longLoops), func(s shape) bool { return !slices.Contains(quick, s.name) })
	p := loadPrograms(t, shapes, small, large)
	for _, s := range shapes {
		count := func(n int) map[string]float64 {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			goBytes, cBytes := p.generate(t, s, n)
			runtime.ReadMemStats(&after)
			return map[string]float64{"bytes of Go": float64(goBytes), "bytes of C": float64(cBytes), "allocations": float64(after.Mallocs - before.Mallocs)}
		}
		few := count(small)
		for what, many := range count(large) {
			if many > allowed*few[what] {
				t.Errorf("%s: %d times the program takes %.1f times the %s", s.name, large/small, many/few[what], what)
			}
		}
	}
}

func processorTime(tb testing.TB) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		tb.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func benchmarkShapes(b *testing.B, shapes []shape, sizes ...int) {
	for _, s := range shapes {
		for _, n := range sizes {
			b.Run(fmt.Sprintf("%s/%d", s.name, n), func(b *testing.B) {
				p := loadPrograms(b, []shape{s}, n)
				b.ReportAllocs()
				start := processorTime(b)
				var goBytes, cBytes int
				for b.Loop() {
					goBytes, cBytes = p.generate(b, s, n)
				}
				b.ReportMetric((processorTime(b)-start).Seconds()*1000/float64(b.N), "cpu-ms/op")
				b.ReportMetric(float64(goBytes), "go-bytes")
				b.ReportMetric(float64(cBytes), "c-bytes")
			})
		}
	}
}

func BenchmarkManyLoops(b *testing.B) { benchmarkShapes(b, manyLoops, 50, 500) }

func BenchmarkLongLoop(b *testing.B) { benchmarkShapes(b, longLoops, 50, 500, 5000) }
