package main

import (
	"github.com/sinter-go/sinter/bench/peers"
	"github.com/sinter-go/sinter/bench/report"
	"github.com/sinter-go/sinter/internal/compiler/technique"
)

// An implementation is one way to run the workloads.
type implementation struct {
	name report.Implementation
	peer *peers.Peer   // nil for those that this program runs itself
	off  technique.Set // what a variant of Sinter does without
	// It is timed unasked on usual, and on the rest of possible when -only names it.
	usual, possible target
}

var (
	// Plain Go always gives the right results, but beside an accelerator its turns would take most of the run.
	plainGo     = implementation{name: report.PlainGo, usual: onCPU, possible: onAll}
	wholeSinter = implementation{name: report.Sinter, usual: onAll, possible: onAll}
	launchEach  = implementation{name: report.LaunchEach, possible: onAll}
	openMP      = peerOn(onCPU, report.OpenMP, peers.OpenMP)
	unfusedCUDA = peerOn(onCUDA, report.CUDA, peers.CUDA)

	implementations = []implementation{
		plainGo,
		wholeSinter,
		{name: report.FusionOff, usual: onAccelerators, possible: onAll},
		launchEach,
		openMP,
		peerOn(onCPU, report.Kokkos, peers.Kokkos),
		peerOn(onCPU, report.RAJA, peers.RAJA),
		peerOn(onCPU, report.Halide, peers.Halide),
		peerOn(onCPU, report.Tuned, peers.Tuned),
		unfusedCUDA,
		peerOn(onCUDA, report.FusedCUDA, peers.FusedCUDA),
		{name: report.DynamicCUDA, peer: peers.Dynamic, possible: onCUDA},
		peerOn(onCUDA, report.Torch, peers.Torch),
	}
)

func peerOn(t target, name report.Implementation, peer *peers.Peer) implementation {
	return implementation{name: name, peer: peer, usual: t, possible: t}
}
