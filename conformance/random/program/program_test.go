package program_test

import (
	"strings"
	"testing"

	"github.com/sinter-go/sinter/conformance/random/program"
)

const sample = 1000

func TestProgramsAreValidGo(t *testing.T) {
	checker, err := program.NewChecker()
	if err != nil {
		t.Fatal(err)
	}
	for seed := range uint64(sample) {
		if _, err := checker.Check(program.Generate(seed).Source); err != nil {
			t.Errorf("program %d: %v", seed, err)
		}
	}
}

func TestSeedDecidesProgram(t *testing.T) {
	for seed := range uint64(100) {
		if first := program.Generate(seed); first != program.Generate(seed) || first.Source == program.Generate(seed+1).Source {
			t.Errorf("program %d differs from itself, or equals the next", seed)
		}
	}
}

func TestProgramsUseTheLanguage(t *testing.T) {
	var all strings.Builder
	for seed := range uint64(sample) {
		all.WriteString(program.Generate(seed).Source)
	}
	for _, construct := range []string{
		"[]int8", "[]uint64", "[]complex64", "[]bool", "[]level", "[]body", "[][3]int32", "p[i][j]", "jagged[i]", "cube[i]",
		"fallthrough", "break L", "continue L", ":= &", "part", "make(", "copy(", "clear(", "[T integer]", "func (", ":= func(",
		"bits.", "math.FMA", "primes[", "atomic.", "bin", "total", "window", "step", "digest(", "+off]", "panic(", "par.Scan",
		"periodic(", "mirrored(", "&(m-1)", "colour", ".next", "sinter.Make3", "u[i][j-1]", "v[(i+1)*m+j]", "[j][i]", "3*j+2", "recurse", "counts",
	} {
		if !strings.Contains(all.String(), construct) {
			t.Errorf("no program has %q", construct)
		}
	}
}
