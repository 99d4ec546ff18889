// Package peers builds the C and C++ programs that Sinter is measured against.
//
// Each folder of src but common holds one workload. Its problem.h sets up the inputs and prints the
// results; openmp.c runs the Go source's loops one by one, portable.cpp does so through Kokkos or
// RAJA, and fused.c is fused by hand.
package peers

import (
	"embed"
	"io/fs"
	"path"
)

//go:embed src
var sources embed.FS

// A Peer is one way to write and build the workloads.
type Peer struct {
	source   string // the file in a workload's folder
	language language
	library  *library // nil when the compiler is enough
}

// The peers.
var (
	OpenMP = &Peer{source: "openmp.c", language: c}
	Fused  = &Peer{source: "fused.c", language: c}
	Kokkos = &Peer{source: "portable.cpp", language: cxx, library: &library{
		name:        "Kokkos",
		rootVar:     "KOKKOS_ROOT",
		header:      "Kokkos_Macros.hpp",
		macroPrefix: "KOKKOS",
		link:        []string{"-lkokkoscore", "-ldl"},
	}}
	RAJA = &Peer{source: "portable.cpp", language: cxx, library: &library{
		name:        "RAJA",
		rootVar:     "RAJA_ROOT",
		header:      "RAJA/config.hpp",
		macroPrefix: "RAJA",
		link:        []string{"-lRAJA", "-lcamp", "-ldl"},
	}}
)

// Implements reports whether the peer has a version of the workload in the given folder.
func (p *Peer) Implements(folder string) bool {
	_, err := fs.Stat(sources, path.Join("src", folder, p.source))
	return err == nil
}

type language struct {
	name        string // as the compiler's -x takes it
	compilerVar string
	compiler    string // when compilerVar is unset
	flags       []string
}

var (
	c   = language{name: "c", compilerVar: "CC", compiler: "cc", flags: []string{"-std=gnu11"}}
	cxx = language{name: "c++", compilerVar: "CXX", compiler: "c++", flags: []string{
		"-std=gnu++20",
		// Kokkos and RAJA put no "omp simd" on reductions, which stay scalar without these.
		"-fassociative-math", "-fno-signed-zeros",
	}}
)

// tuning gives the peers more freedom than Sinter has: they may contract multiply-add, and the
// -fno flags let square roots and guarded divisions vectorise.
var tuning = []string{"-O3", "-march=native", "-fopenmp", "-DNDEBUG", "-fno-math-errno", "-fno-trapping-math"}

type library struct {
	name        string
	rootVar     string // names the installation prefix
	header      string // defines the version and the back ends
	macroPrefix string
	link        []string
}
