package oracle

import (
	"testing"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/internal/runtime/cpu"
)

// A Target is an open device, named after its settings.
type Target struct {
	Name string
	*sinter.Device
}

// Targets opens go, and cpu on each instruction set that runs here. Each comes twice: as users get it,
// and with every loop cut into the smallest chunks and treated as too large for the cache.
func Targets(t *testing.T) []Target {
	t.Helper()
	var targets []Target
	for _, set := range []string{"", cpu.Baseline.String(), cpu.AVX2.String(), cpu.AVX512.String()} {
		for _, limit := range []string{"", "1"} {
			t.Setenv(cpu.InstructionSetVariable, set)
			t.Setenv(cpu.GrainVariable, limit)
			t.Setenv(cpu.CacheVariable, limit)
			name := map[bool]string{true: "go", false: "cpu"}[set == ""]
			dev, err := sinter.Open(name)
			if err != nil && set != "" && set != cpu.Baseline.String() {
				continue
			} else if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { _ = dev.Close() })
			targets = append(targets, Target{name + "/" + set + map[string]string{"1": "/split"}[limit], dev})
		}
	}
	return targets
}
