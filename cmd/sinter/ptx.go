package main

import (
	"fmt"

	"github.com/sinter-go/sinter/internal/compiler"
	"github.com/sinter-go/sinter/internal/runtime/cuda"
	"github.com/sinter-go/sinter/internal/runtime/gpu"
)

// ptxArchitecture is the oldest that every current NVRTC knows. A driver compiles its PTX for any later GPU.
const ptxArchitecture = "compute_75"

// embeddedPTX leaves PTX that is up to date alone, and makes it only if wanted.
func embeddedPTX(wanted bool) compiler.PTX {
	ptx := compiler.PTX{Name: func(source string) string { return gpu.Digest(gpu.Program(cuda.Dialect, source)) }}
	if wanted {
		ptx.Compile = func(source string) ([]byte, error) {
			code, _, err := cuda.Compile(gpu.Program(cuda.Dialect, source), ptxArchitecture)
			if err != nil {
				return nil, fmt.Errorf("sinter: -ptx: %w", err)
			}
			return code, nil
		}
	}
	return ptx
}
