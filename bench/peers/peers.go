// Package peers builds the programs that Sinter is measured against.
//
// Each folder of src but common holds one workload. Its problem.h sets up the inputs and prints the
// results; openmp.c runs the Go source's loops one by one, portable.cpp does so through Kokkos or
// RAJA, halide.cpp leaves the schedule to Halide, and tuned.c is what an expert would write.
// On a GPU, problem.cuh uploads the inputs for unfused.cu and
// fused.cu, dynamic.cu launches a grid from the device for each parent or call, and compiled.py uses torch.compile.
package peers

import (
	"context"
	"embed"
	"io/fs"
	"path"
)

//go:embed src
var sources embed.FS

// A Peer is one way to write and build the workloads.
type Peer struct {
	source string // the file in a workload's folder
	setUp  func(*Toolchain, context.Context) error
}

// The peers.
var (
	OpenMP = &Peer{source: "openmp.c", setUp: withOpenMP(c, nil)}
	Tuned  = &Peer{source: "tuned.c", setUp: withOpenMP(c, nil)}
	Kokkos = &Peer{source: "portable.cpp", setUp: withOpenMP(cxx, &library{
		name:        "Kokkos",
		rootVar:     "KOKKOS_ROOT",
		header:      "Kokkos_Macros.hpp",
		macroPrefix: "KOKKOS",
		link:        []string{"-lkokkoscore", "-ldl"},
	})}
	RAJA = &Peer{source: "portable.cpp", setUp: withOpenMP(cxx, &library{
		name:        "RAJA",
		rootVar:     "RAJA_ROOT",
		header:      "RAJA/config.hpp",
		macroPrefix: "RAJA",
		link:        []string{"-lRAJA", "-lcamp", "-ldl"},
	})}
	Halide = &Peer{source: "halide.cpp", setUp: (*Toolchain).setUpHalide}

	CUDA      = &Peer{source: "unfused.cu", setUp: (*Toolchain).setUpCUDA}
	FusedCUDA = &Peer{source: "fused.cu", setUp: (*Toolchain).setUpCUDA}
	Dynamic   = &Peer{source: "dynamic.cu", setUp: (*Toolchain).setUpDynamicParallelism}
	Torch     = &Peer{source: "compiled.py", setUp: (*Toolchain).setUpTorch}
)

// Implements reports whether the peer has a version of the workload in the given folder.
func (p *Peer) Implements(folder string) bool { return exists(path.Join("src", folder, p.source)) }

func exists(file string) bool {
	_, err := fs.Stat(sources, file)
	return err == nil
}
