package peers

import (
	"runtime"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/internal/runtime/cpu"
	"github.com/sinter-go/sinter/internal/runtime/device"
)

// InstructionSet is the one that Sinter uses on this processor, given SINTER_ISA. The peers are built to match.
func InstructionSet() (cpu.InstructionSet, error) {
	dev, err := sinter.Open("cpu")
	if err != nil {
		return 0, err
	}
	set := (*device.Handle)(dev).Device().CPU.InstructionSet
	return set, dev.Close()
}

// instructionSetFlags follow -march=native.
func instructionSetFlags(set cpu.InstructionSet) []string {
	switch {
	case runtime.GOARCH != "amd64":
		return nil
	case set == cpu.AVX512:
		return []string{"-mprefer-vector-width=512"}
	case set == cpu.AVX2:
		return []string{"-mno-avx512f"}
	}
	return []string{"-mno-sse3"}
}
