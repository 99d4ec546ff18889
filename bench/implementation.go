package main

import (
	"github.com/sinter-go/sinter/bench/peers"
	"github.com/sinter-go/sinter/bench/report"
)

// An implementation is one way to run the workloads.
type implementation struct {
	name report.Implementation
	peer *peers.Peer // nil for those that this program runs itself
}

var (
	plainGo = implementation{name: report.PlainGo}
	openMP  = implementation{name: report.OpenMP, peer: peers.OpenMP}

	implementations = []implementation{
		plainGo,
		{name: report.Sinter},
		openMP,
		{name: report.Kokkos, peer: peers.Kokkos},
		{name: report.RAJA, peer: peers.RAJA},
		{name: report.Fused, peer: peers.Fused},
	}
)
