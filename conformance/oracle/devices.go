package oracle

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/internal/runtime/cpu"
	"github.com/sinter-go/sinter/internal/runtime/devicetest"
	"github.com/sinter-go/sinter/internal/runtime/gpu"
	"github.com/sinter-go/sinter/internal/runtime/opencl"
	"github.com/sinter-go/sinter/internal/runtime/spread"
	"github.com/sinter-go/sinter/internal/runtime/strand"
)

// A Target is an open device, named after its settings.
type Target struct {
	Name string
	*sinter.Device
	// GPU is set if the device has memory of its own.
	GPU bool
	// Splits is set if it shares out every child loop, and so makes more launches than users would see.
	Splits bool
}

// sampled returns the targets that take a subject, or all if none would.
func sampled(targets []Target, subject string) []Target {
	some := slices.DeleteFunc(slices.Clone(targets), func(t Target) bool { return !devicetest.Takes(strings.Split(t.Name, "/")[0], subject) })
	if len(some) == 0 {
		return targets
	}
	return some
}

func modeFor(splits bool) string {
	return string(map[bool]strand.Mode{true: strand.InGrid}[splits])
}

// Targets opens every device, in each of its settings.
func Targets(t *testing.T) []Target {
	t.Helper()
	return slices.Concat(Processors(t), GPUs(t), Groups(t))
}

// Processors opens go, and cpu on each instruction set that runs here. Each comes twice: as users get it,
// and with every loop cut into the smallest chunks and treated as too large for the cache.
func Processors(t *testing.T) []Target {
	t.Helper()
	var targets []Target
	defer t.Setenv(cpu.InstructionSetVariable, os.Getenv(cpu.InstructionSetVariable))
	for _, set := range []string{"", cpu.Baseline.String(), cpu.AVX2.String(), cpu.AVX512.String()} {
		for _, limit := range []string{"1", ""} {
			t.Setenv(cpu.InstructionSetVariable, set)
			t.Setenv(cpu.GrainVariable, limit)
			t.Setenv(cpu.CacheVariable, limit)
			t.Setenv(strand.ModeVariable, modeFor(limit != ""))
			name := map[bool]string{true: "go", false: "cpu"}[set == ""]
			if probe, err := sinter.Open(name); err != nil && set != "" && set != cpu.Baseline.String() {
				continue
			} else if err == nil {
				_ = probe.Close()
			}
			if dev := devicetest.Open(t, name); dev != nil {
				targets = append(targets, Target{name + "/" + set + map[string]string{"1": "/split"}[limit], dev, false, limit != ""})
			}
		}
	}
	return targets
}

// GPUs opens opencl and cuda, each as users get it and with teams wherever a kernel can have them.
func GPUs(t *testing.T) []Target {
	t.Helper()
	var targets []Target
	for _, name := range []string{"opencl", "cuda"} {
		for _, mapping := range []string{string(gpu.Teams), ""} {
			if name == "opencl" && mapping != "" && openCLIsProcessor() {
				continue
			}
			t.Setenv(gpu.MappingVariable, mapping)
			t.Setenv(strand.ModeVariable, modeFor(mapping != ""))
			dev := devicetest.Open(t, name)
			if dev == nil {
				break
			}
			targets = append(targets, Target{name + "/" + mapping, dev, true, mapping != ""})
		}
	}
	t.Setenv(gpu.MappingVariable, "")
	t.Setenv(strand.ModeVariable, "")
	return targets
}

// Groups opens the devices with several members that are asked for, each as users get it and with every plan tried in turn.
func Groups(t *testing.T) (targets []Target) {
	t.Helper()
	for _, name := range devicetest.Groups() {
		for _, mode := range []string{spread.Varied, ""} {
			t.Setenv(spread.SplitVariable, mode)
			t.Setenv(strand.ModeVariable, modeFor(mode != ""))
			if dev := devicetest.Open(t, name); dev != nil {
				targets = append(targets, Target{name + "/" + mode, dev, !strings.HasSuffix(name, "cpu") && !strings.HasSuffix(name, "go"), true})
			}
		}
	}
	return targets
}

// Irregular opens the GPUs in the further settings that only child loops of uneven length can tell apart.
func Irregular(t *testing.T) (targets []Target) {
	t.Helper()
	for _, setting := range [][3]string{
		{"opencl", strand.ModeVariable, string(strand.InGrid)}, {"opencl", gpu.MappingVariable, string(gpu.Gathered)},
		{"cuda", gpu.MappingVariable, string(gpu.Gathered)}, {"cuda", gpu.MappingVariable, string(gpu.Warps)},
	} {
		if setting[0] == "opencl" && (setting[1] == gpu.MappingVariable) == openCLIsProcessor() {
			continue
		}
		t.Setenv(setting[1], setting[2])
		if dev := devicetest.Open(t, setting[0]); dev != nil {
			targets = append(targets, Target{setting[0] + "/" + setting[2], dev, true, setting[1] == strand.ModeVariable})
		}
		t.Setenv(setting[1], "")
	}
	return targets
}

// openCLIsProcessor reports whether opencl has no teams to force.
func openCLIsProcessor() bool {
	all, _ := opencl.Devices()
	return len(all) > 0 && all[0].Processor
}
