package cpu

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sys/cpu"
)

// An InstructionSet is one of the forms in which every native kernel is compiled.
// Generated C numbers them the same way.
type InstructionSet int

// The instruction sets, narrowest first.
const (
	Baseline InstructionSet = iota
	AVX2
	AVX512
)

// InstructionSetVariable names the environment variable that forces an instruction set.
const InstructionSetVariable = "SINTER_ISA"

var instructionSetNames = []string{"baseline", "avx2", "avx512"}

func (s InstructionSet) String() string { return instructionSetNames[s] }

// Widest returns the widest instruction set that this processor runs.
func Widest() InstructionSet {
	x := &cpu.X86
	switch {
	case !x.HasAVX2 || !x.HasFMA || !x.HasBMI1 || !x.HasBMI2:
		return Baseline
	case !x.HasAVX512F || !x.HasAVX512DQ || !x.HasAVX512BW || !x.HasAVX512VL:
		return AVX2
	}
	return AVX512
}

func chooseInstructionSet(forced string) (InstructionSet, error) {
	if forced == "" {
		return Widest(), nil
	}
	set := InstructionSet(slices.Index(instructionSetNames, strings.ToLower(forced)))
	if set < 0 {
		return 0, fmt.Errorf("%s=%s is not an instruction set; use one of %s",
			InstructionSetVariable, forced, strings.Join(instructionSetNames, ", "))
	}
	if set > Widest() && !emulated {
		return 0, fmt.Errorf("%s=%s, but this processor runs at most %s", InstructionSetVariable, forced, Widest())
	}
	return set, nil
}
