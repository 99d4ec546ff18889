package batch

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/technique"
	"github.com/sinter-go/sinter/internal/runtime/cpu"
	"github.com/sinter-go/sinter/internal/runtime/device"
)

// A Recipe says how a batch is compiled and where it runs.
type Recipe struct {
	// Devices are names with commas between them.
	Devices string
	// Launcher, unless empty, is the words that start the test under MPI.
	Launcher string `json:",omitempty"`
	// Set is the one instruction set that cpu is compiled for, by CC.
	Set cpu.InstructionSet
	CC  string
	// Optimised compiles the Go, the C and the OpenCL as a user's build does. Otherwise no compiler optimises.
	Optimised bool
	// Off holds the techniques that sinter gen does without.
	Off technique.Set
	// WholeLoops is the flag of that name.
	WholeLoops bool
}

// optimisedEvery is coprime to the number of instruction sets, so that each gets its turn.
const optimisedEvery = 16

// Rotation returns the recipe for a campaign's nth batch.
func Rotation(devices string, n uint64) Recipe {
	r := Recipe{Devices: devices, CC: "clang"}
	if runtime.GOARCH == "amd64" {
		r.Set = cpu.InstructionSet(n % uint64(cpu.AVX512+1))
	}
	if n%optimisedEvery == optimisedEvery-1 {
		r.Optimised = true
	}
	if n%4 == 2 {
		r.Off = technique.Set(rand.NewPCG(n, 0).Uint64()) & technique.All
	}
	// GCC 12 crashes on a few programs when it optimises the stand-ins for AVX-512.
	if r.Optimised && !r.emulates() {
		r.CC = "gcc"
	}
	return r
}

// Kind returns the plain name of a device's members.
func Kind(device string) string {
	kind, _, _ := strings.Cut(strings.TrimPrefix(device, "mpi+"), ":")
	return kind
}

func (r Recipe) uses(kind string) bool {
	return slices.ContainsFunc(device.SplitNames(r.Devices), func(name string) bool { return Kind(name) == kind })
}

func (r Recipe) String() string {
	text := strings.TrimSpace(r.Launcher + " " + r.Devices)
	if r.uses("cpu") {
		text += fmt.Sprintf(" %v %s", r.Set, r.CC)
	}
	if r.Optimised {
		text += " optimised"
	}
	if r.WholeLoops {
		text += " -whole-loops"
	}
	if r.Off != 0 {
		text += " -off " + r.Off.String()
	}
	return text
}

func (r Recipe) emulates() bool {
	return r.uses("cpu") && r.Set == cpu.AVX512 && cpu.Widest() < cpu.AVX512
}

// cFlags replace the -O2 in the generated cgo directive.
func (r Recipe) cFlags(checkout string) string {
	flags := fmt.Sprintf("-O0 -DSINTER_ONLY=%d", r.Set)
	if r.Optimised {
		flags = strings.Replace(flags, "-O0", "-O2", 1)
	}
	if r.emulates() {
		flags += " -DSINTER_EMULATE -I" + filepath.Join(checkout, "conformance", "testdata")
	}
	return flags
}

func (r Recipe) goFlags() []string {
	flags := []string{"-vet=off", "-ldflags=-s -w"}
	if !r.Optimised {
		flags = append(flags, "-gcflags=-N -l")
	}
	if r.emulates() {
		flags = append(flags, "-tags=sinter_emulate")
	}
	return flags
}

func (r Recipe) buildEnvironment() []string {
	if !r.uses("cpu") {
		return []string{"CGO_ENABLED=0"}
	}
	return []string{"CGO_ENABLED=1", "CC=" + r.CC}
}

// runEnvironment keeps compiled GPU kernels in the batch's folder, and so out of the user's caches.
func (r Recipe) runEnvironment(dir string) []string {
	env := []string{
		"SINTER_TEST_DEVICES=" + r.Devices, "SINTER_TEST_REQUIRE=1", "SINTER_KERNEL_CACHE=off", "POCL_CACHE_DIR=" + filepath.Join(dir, "pocl"),
	}
	if r.uses("cpu") {
		env = append(env, cpu.InstructionSetVariable+"="+r.Set.String())
	}
	if !r.Optimised {
		env = append(env, "POCL_EXTRA_BUILD_FLAGS=-cl-opt-disable", "POCL_WORK_GROUP_SPECIALIZATION=0")
	}
	return env
}

func (r Recipe) targets() string { return fmt.Sprintf("^(go|opencl|cuda|mpi|cpu/%v)", r.Set) }
