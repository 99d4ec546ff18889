// Package trial is what a package of random programs tests itself with: it calls each twin on
// many inputs and every device, and compares the outcome with the plain function's.
package trial

import (
	"encoding/json"
	"flag"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sinter-go/sinter/conformance/oracle"
	"github.com/sinter-go/sinter/internal/runtime/cpu"
	"github.com/sinter-go/sinter/internal/runtime/devicetest"
)

var (
	onlyTargets = flag.String("targets", "", "run only on the targets that match this `regexp`, such as cpu/avx2")
	skipped     = flag.Int("skip", 0, "leave out the first `n` programs")
	reporting   = flag.Bool("report", false, "print each verdict as JSON")
	patience    = flag.Duration("patience", 5*time.Minute, "crash when one program takes this long")
)

// With -report, the test prints Ready once every device is open, and then ReportPrefix before each verdict.
const (
	Ready        = "the devices are open"
	ReportPrefix = "verdict: "
)

// A Program is a function and its twin.
type Program struct {
	Name string
	Seed uint64
	// Rank is 0 unless it is a lattice program.
	Rank int
	// SeveralRisks allows an error to name another line than plain Go's panic does.
	SeveralRisks bool
	// Call makes the arguments and calls the function or the twin.
	Call func(*Call)
}

// Check tries each program in a subtest.
func Check(t *testing.T, programs ...Program) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(max(runtime.GOMAXPROCS(0), leastThreads)))
	targets := openTargets(t)
	if len(targets) == 0 {
		t.Skip("no device is both wanted and present")
	}
	// Under MPI the first rank reports for all. Another that differs from it ends the job.
	first := !slices.ContainsFunc(targets, func(target oracle.Target) bool { return target.Rank() > 0 })
	if *reporting && first && !t.Failed() {
		fmt.Println(Ready)
	}
	for _, p := range programs[*skipped:] {
		t.Run(p.Name, func(t *testing.T) {
			defer time.AfterFunc(*patience, func() { panic(p.Name + " does not finish") }).Stop()
			v := p.try(t, targets)
			if *reporting && !first && v.Kind != "" {
				panic(fmt.Sprintf("%s on %s: %s", v.Kind, v.Target, v.Detail))
			} else if *reporting && first {
				line, _ := json.Marshal(v)
				fmt.Printf("\n%s%s\n", ReportPrefix, line)
			}
			if v.Kind != "" {
				t.Errorf("%s on %s: %s", v.Kind, v.Target, v.Detail)
			}
		})
	}
}

// leastThreads gives a thread neighbours on both sides.
const leastThreads = 3

const unfused = "/unfused"

// blocked opens a processor again with a cache that holds a few rows, so that tiles have several.
func blocked(t *testing.T, like oracle.Target) oracle.Target {
	device, set, _ := strings.Cut(like.Name, "/")
	t.Setenv(cpu.InstructionSetVariable, set)
	t.Setenv(cpu.CacheVariable, "2048")
	t.Setenv(cpu.GrainVariable, "16")
	return oracle.Target{Name: like.Name + "/blocked", Device: devicetest.Open(t, device)}
}

// openTargets adds the processor without fusion, whose kernels otherwise run only when a guard fails.
func openTargets(t *testing.T) []oracle.Target {
	targets := append(oracle.Targets(t), oracle.Irregular(t)...)
	for _, target := range targets {
		if !target.GPU && !target.Splits {
			targets = append(targets, blocked(t, target))
		}
	}
	t.Setenv("SINTER_FUSION", "off")
	for _, target := range oracle.Processors(t) {
		if !strings.HasSuffix(target.Name, "/split") {
			target.Name += unfused
			targets = append(targets, target)
		}
	}
	wanted, err := regexp.Compile(*onlyTargets)
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(targets, func(target oracle.Target) bool { return !wanted.MatchString(target.Name) })
}

func (p Program) try(t *testing.T, targets []oracle.Target) (v Verdict) {
	// The plain calls come first, so that shrinking cannot remove a guard that only a later input needs.
	wants := map[Input]outcome{}
	for _, in := range p.inputs() {
		if wants[in] = p.runPlain(in); wants[in].failure != nil && in.Off == 0 && !in.Uneven {
			return Verdict{Kind: UnplannedPanic, Target: "plain Go", Detail: fmt.Sprintf("%v: %v", in, wants[in].failure)}
		}
	}
	launches := map[string]int64{}
	for _, in := range p.inputs() {
		want := wants[in]
		for _, target := range targets {
			call, before := &Call{Input: in, Context: t.Context(), Device: target.Device, seed: p.Seed}, target.Stats()
			p.Call(call)
			after := target.Stats()
			fallbacks := after.Fallbacks - before.Fallbacks
			kind, detail := p.compare(call, want)
			if kind == "" && fallbacks > 0 && !in.Shared {
				kind, detail = FalseFallback, "nothing overlaps"
			}
			if kind != "" {
				v.Kind, v.Target, v.Detail = kind, target.Name, fmt.Sprintf("%v: %s", in, detail)
				return v
			}
			made := Counts{Calls: 1, Fallbacks: fallbacks, Launches: after.Launches - before.Launches, HostLaunches: after.HostLaunches - before.HostLaunches}
			if want.failure != nil {
				made.Faults = 1
			} else if !in.Shared {
				launches[target.Name] += made.Launches
			}
			v.Add(made)
		}
	}
	v.Faulted, v.FellBack = min(v.Faults, 1), min(v.Fallbacks, 1)
	for name, fused := range launches {
		if launches[name+unfused] > fused {
			v.Fused = 1
		}
	}
	return v
}
