package batch

import (
	"testing"

	"github.com/sinter-go/sinter/conformance/random/program"
	"github.com/sinter-go/sinter/conformance/random/trial"
	"github.com/sinter-go/sinter/internal/runtime/cpu"
)

func TestRefusalsAreBlamedOnTheirPrograms(t *testing.T) {
	programs := []program.Program{{Seed: 1}, {Seed: 11}, {Seed: 11}, {Seed: 111}}
	const refusal = "program11v1.go:3:2: no; do otherwise"
	blamed := blame(programs, trial.Verdict{Kind: Refusal, Detail: refusal + "\n\tcalled from program1.go:9\n"})
	if len(blamed) != 1 || blamed[2].Detail != refusal {
		t.Errorf("got %v", blamed)
	}
}

func TestRotationOptimisesEveryInstructionSet(t *testing.T) {
	seen, optimised := map[cpu.InstructionSet]bool{}, map[cpu.InstructionSet]bool{}
	for n := range uint64(3 * optimisedEvery) {
		r := Rotation("cpu", n)
		seen[r.Set], optimised[r.Set] = true, optimised[r.Set] || r.Optimised
	}
	for set := range seen {
		if !optimised[set] {
			t.Errorf("%v is never optimised", set)
		}
	}
}
