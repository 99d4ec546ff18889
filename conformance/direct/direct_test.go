// Package direct compares the instances of an ensemble with runs of the plain program.
package direct

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/sinter-go/sinter/internal/ensemble"
	"github.com/sinter-go/sinter/internal/runtime/cudatest"
	"github.com/sinter-go/sinter/internal/runtime/devicetest"

	// A change to these must invalidate cached results.
	_ "github.com/sinter-go/sinter/internal/compiler"
	_ "github.com/sinter-go/sinter/rt"
)

const module = "github.com/sinter-go/sinter/"

// binaries holds the command, and the plain programs.
var binaries string

var examples = []string{"xslookup", "multipole", "relax", "pagerank"}

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "direct")
	if err != nil {
		panic(err)
	}
	build := exec.Command("go", "build", "-o", dir, module+"cmd/sinter", "./loops")
	for _, name := range examples {
		build.Args = append(build.Args, module+"examples/"+name)
	}
	if out, err := build.CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v: %s", err, out))
	}
	binaries = dir
	m.Run()
	if err := os.RemoveAll(dir); err != nil {
		panic(err)
	}
}

// agree allows for numbers that were printed to six digits, from sums in another order.
func agree(got, want []byte) bool {
	return bytes.Count(got, []byte("\n")) == bytes.Count(want, []byte("\n")) && slices.EqualFunc(strings.Fields(string(got)), strings.Fields(string(want)), func(a, b string) bool {
		x, errX := strconv.ParseFloat(a, 64)
		y, errY := strconv.ParseFloat(b, 64)
		return a == b || errX == nil && errY == nil && strings.Contains(b, ".") && math.Abs(x-y) <= 2e-5*math.Abs(y)
	})
}

func firstLine(text []byte) []byte {
	line, _, _ := bytes.Cut(text, []byte("\n"))
	return line
}

// check runs an ensemble and each of its instances as plain Go. Of a crash it compares only the first line.
func check(t *testing.T, device, pkg string, lines []string, flags ...string) ensemble.Summary {
	t.Helper()
	return checkWith(t, exec.Command, device, pkg, lines, flags...)
}

func checkWith(t *testing.T, command func(string, ...string) *exec.Cmd, device, pkg string, lines []string, flags ...string) ensemble.Summary {
	t.Helper()
	dir := t.TempDir()
	read := func(name string) []byte {
		text, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	run := command(filepath.Join(binaries, "sinter"), slices.Concat(
		[]string{"ensemble", "-args", "-", "-device", device, "-out", dir, "-json", filepath.Join(dir, "summary.json")}, flags, []string{module + pkg})...)
	run.Stdin = strings.NewReader(strings.Join(lines, "\n"))
	report, _ := run.CombinedOutput()
	var summary ensemble.Summary
	if _, err := os.Stat(filepath.Join(dir, "1.out")); err != nil || json.Unmarshal(read("summary.json"), &summary) != nil || len(summary.Instances) != len(lines) {
		t.Fatalf("%s", report)
	}
	for i, line := range lines {
		var stdout, stderr bytes.Buffer
		plain := exec.Command(filepath.Join(binaries, filepath.Base(pkg)), strings.Fields(line)...)
		plain.Stdout, plain.Stderr, plain.Args[0] = &stdout, &stderr, filepath.Base(pkg)
		_ = plain.Run()
		status, out, errs := summary.Instances[i].Status, read(fmt.Sprint(i+1, ".out")), read(fmt.Sprint(i+1, ".err"))
		crashed := bytes.Contains(stderr.Bytes(), []byte("goroutine")) && bytes.Equal(firstLine(errs), firstLine(stderr.Bytes()))
		if status != plain.ProcessState.ExitCode() || !agree(out, stdout.Bytes()) || !crashed && !agree(errs, stderr.Bytes()) {
			t.Errorf("%s: status %d, output\n%s%s\nwant %d and\n%s%s", line, status, out, errs, plain.ProcessState.ExitCode(), &stdout, &stderr)
		}
	}
	if want := min(summary.Failed(), 1); run.ProcessState.ExitCode() != want {
		t.Errorf("the ensemble's status is %d, want %d", run.ProcessState.ExitCode(), want)
	}
	return summary
}

func onDevices(t *testing.T, test func(t *testing.T, device string), names ...string) {
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			if devicetest.Open(t, name) != nil {
				test(t, name)
			}
		})
	}
}

func linesOf(n int, line func(i int) string) (lines []string) {
	for i := range n {
		lines = append(lines, line(i))
	}
	return lines
}

func TestExamples(t *testing.T) {
	lines := map[string]func(i int) string{
		"xslookup": func(i int) string {
			return fmt.Sprintf("-seed %d -nuclides %d -points %d -lookups %d -batches %d", i, 1+i%5, 1+i, 20+i, 1+i%3)
		},
		"multipole": func(i int) string {
			return fmt.Sprintf("-seed %d -nuclides %d -windows 5 -lookups %d -batches %d -temperature %d", i, 1+i%3, 20+i, 1+i%2, 20*i)
		},
		"relax": func(i int) string {
			return fmt.Sprintf("-side %d -sweeps %d -report %d -weight %g -tolerance 0.01", i%5, 5+i/2, i%4*5, []float64{0.8, 0.6, 30}[i%3])
		},
		"pagerank": func(i int) string {
			return fmt.Sprintf("-seed %d -vertices %d -degree %d -damping 0.%d -tolerance 1e-3", i, 2*i, i%4, 50+i/2)
		},
	}
	onDevices(t, func(t *testing.T, device string) {
		for _, name := range examples {
			if !devicetest.Takes(device, name) {
				continue
			}
			if s := check(t, device, "examples/"+name, linesOf(64, lines[name])); s.Failed() == 0 || s.Failed() > 32 {
				t.Errorf("%d instances of %s fail, but a few should", s.Failed(), name)
			}
		}
	}, "cpu", "opencl", "cuda")
}

const loops = "conformance/direct/loops"

var timeLoops = []string{"variables", "grids", "nested", "returns", "renewing", "growing"}

func TestLoopsAndEndings(t *testing.T) {
	lines := []string{"exit 3", "exit 0", "panic 4", "goroutine", "stack", "unknown", "-bad", "-h"}
	for _, name := range append(timeLoops, "shrinking", "overrun") {
		lines = append(lines, name+" 9 30", "-every 7 "+name+" 40 20", "-every 1 "+name+" 3 4")
	}
	onDevices(t, func(t *testing.T, device string) { check(t, device, loops, lines) }, devicetest.Names...)
}

func TestLaunchesFollowNeitherInstancesNorSteps(t *testing.T) {
	onDevices(t, func(t *testing.T, device string) {
		launches := func(instances, steps int) int64 {
			return check(t, device, loops, linesOf(instances, func(i int) string {
				return fmt.Sprint(timeLoops[i%len(timeLoops)], " ", 5+i, " ", steps+i)
			})).Stats.Launches
		}
		if few, many, long := launches(6, 10), launches(64, 10), launches(6, 1000); many != few || long != few {
			t.Errorf("%d launches for 6 instances, %d for 64, and %d for 100 times the steps", few, many, long)
		}
	}, "opencl")
}

func TestInstancesThatDoNotFitRunInWaves(t *testing.T) {
	onDevices(t, func(t *testing.T, device string) {
		if os.Getenv("SINTER_CUDA_LIBRARY") == "" {
			t.Skip("only the test driver has so little memory")
		}
		// Each instance takes a slab of 1 MB.
		t.Setenv(cudatest.MemoryVariable, fmt.Sprint(5<<20))
		if s := check(t, device, loops, linesOf(12, func(i int) string { return fmt.Sprint("-every 2 variables ", 5+i, " 4") })); s.Failed() > 0 {
			t.Errorf("%d instances failed", s.Failed())
		}
		run := exec.Command(filepath.Join(binaries, "sinter"), "ensemble", "-args", "-", "-device", device, module+loops)
		run.Stdin = strings.NewReader("variables 5 1\nvariables 1000000 1\nvariables 6 1")
		if out, _ := run.CombinedOutput(); !bytes.Contains(out, []byte("out of memory")) || !bytes.Contains(out, []byte("2 of 3 instances succeeded")) {
			t.Errorf("with one instance that can never fit:\n%s", out)
		}
	}, "cuda")
}

func TestPageRankOfTheKarateClub(t *testing.T) {
	const graph = "../../../shared/data/karate.mtx"
	if _, err := os.Stat(graph); err != nil {
		t.Skip(err)
	}
	out, err := exec.Command(filepath.Join(binaries, "sinter"), "run", "-direct", module+"examples/pagerank", "-graph", graph).CombinedOutput()
	var iterations int
	var first, second float64
	if err == nil {
		_, err = fmt.Sscanf(string(out), "iterations %d\nrank 0 %g\nrank 1 %g", &iterations, &first, &second)
	}
	if err != nil || math.Abs(first-0.09700) > 1e-5 || math.Abs(second-0.05287) > 1e-5 {
		t.Errorf("%v: %s", err, out)
	}
}
