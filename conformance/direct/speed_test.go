package direct

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

const instances = 64

// sweeps vary each example about its default size, and small ones about a size at which a run takes a millisecond or two.
var (
	sweeps = map[string]func(i int) string{
		"xslookup":  func(i int) string { return fmt.Sprint("-seed ", i, " -lookups ", 16_000+128*i) },
		"multipole": func(i int) string { return fmt.Sprint("-seed ", i, " -temperature ", 300+10*i) },
		"relax":     func(i int) string { return fmt.Sprint("-side ", 18+i%5, " -weight 0.", 30+i) },
		"pagerank":  func(i int) string { return fmt.Sprint("-seed ", i, " -damping 0.", 800+2*i) },
	}
	smallSweeps = map[string]func(i int) string{
		"xslookup":  func(i int) string { return fmt.Sprint("-seed ", i, " -points 128 -lookups 256 -batches 16") },
		"multipole": func(i int) string { return fmt.Sprint("-seed ", i, " -windows 20 -lookups 64 -batches 16") },
		"relax":     func(i int) string { return fmt.Sprint("-side 6 -sweeps 200 -weight 0.", 30+i) },
		"pagerank":  func(i int) string { return fmt.Sprint("-seed ", i, " -vertices 300 -damping 0.", 800+2*i) },
	}
)

// A command reads the lines of arguments from its standard input.
type command func(name string) *exec.Cmd

func together(device string) command {
	return func(name string) *exec.Cmd {
		return exec.Command(filepath.Join(binaries, "sinter"), "ensemble", "-args", "-", "-device", device, module+"examples/"+name)
	}
}

func underXargs(program string) *exec.Cmd {
	return exec.Command("xargs", "-L", "1", "-P", fmt.Sprint(runtime.GOMAXPROCS(0)), program)
}

func seconds(b *testing.B, cmd *exec.Cmd, lines []string) float64 {
	cmd.Stdin = strings.NewReader(strings.Join(lines, "\n") + "\n")
	start := time.Now()
	if out, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%v: %v\n%s", cmd, err, out)
	}
	return time.Since(start).Seconds()
}

// compare lets two commands take turns, after one each that fills the caches, and reports the medians.
func compare(b *testing.B, lines map[string]func(int) string, baseline, ensemble command) {
	times := map[string]*[2][]float64{}
	round := func() {
		for _, name := range examples {
			for side, run := range []command{baseline, ensemble} {
				times[name][side] = append(times[name][side], seconds(b, run(name), linesOf(instances, lines[name])))
			}
		}
	}
	for _, name := range examples {
		times[name] = new([2][]float64)
	}
	for round(); b.Loop(); {
		round()
	}
	median := func(all []float64) float64 { return slices.Sorted(slices.Values(all[1:]))[(len(all)-1)/2] }
	product := 1.0
	for _, name := range examples {
		theirs, own := median(times[name][0]), median(times[name][1])
		b.Logf("%s: %.3f s against %.3f s, %.2fx", name, own, theirs, theirs/own)
		product *= theirs / own
	}
	b.ReportMetric(math.Pow(product, 1/float64(len(examples))), "x")
}

func BenchmarkAgainstPlainGo(b *testing.B) {
	compare(b, sweeps, func(name string) *exec.Cmd { return underXargs(filepath.Join(binaries, name)) }, together("cpu"))
}

// BenchmarkAgainstSeparateRuns has each run open the device and make a launch for each loop.
func BenchmarkAgainstSeparateRuns(b *testing.B) {
	dir := b.TempDir()
	for _, name := range examples {
		seconds(b, exec.Command(filepath.Join(binaries, "sinter"), "build", "-o", filepath.Join(dir, name), module+"examples/"+name), nil)
	}
	compare(b, smallSweeps, func(name string) *exec.Cmd {
		cmd := underXargs(filepath.Join(dir, name))
		cmd.Env = append(os.Environ(), "SINTER_DEVICE=opencl")
		return cmd
	}, together("opencl"))
}
