// Bench builds, checks and times each workload as plain Go, Sinter, C with OpenMP, Kokkos, RAJA,
// Halide and hand-tuned C. From the repository's root:
//
//	go run ./cmd/sinter run ./bench
//	go run ./cmd/sinter run ./bench -workloads kernels
//	go run ./cmd/sinter run ./bench -workloads cg-small -only sinter,tuned -size 24 -rounds 3
//	go run ./cmd/sinter run ./bench -workloads jacobi2d -only sinter -without temporal,blocking -grow 10
//
// Every implementation has a process of its own. Each makes two untimed calls, whose results must
// agree with plain Go's, and then they take turns, round after round, while the others are stopped.
// A run that does not time plain Go takes its results from the cache, if an earlier run left them there.
// GOMAXPROCS sets the number of threads for all of them. KOKKOS_ROOT, RAJA_ROOT and HALIDE_ROOT name
// installed copies of those libraries, and CC and CXX the compilers. SINTER_ISA narrows the peers as it does Sinter.
//
// With -device opencl or cuda the arrays stay on the device, and Sinter runs beside itself with fusion
// off. On cuda it also meets unfused CUDA, hand-fused CUDA and torch.compile. NVCC and NVCCFLAGS name
// their compiler and its flags, and PYTHON the interpreter. One of these that fails is reported and left out.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"strings"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("bench: ")
	if err := run(os.Args[1:]); err != nil && !errors.Is(err, flag.ErrHelp) {
		log.Fatal(err)
	}
}

func run(args []string) error {
	if isWorker(args) {
		return runWorker(args[1:])
	}
	opts, err := parseOptions(args, os.Stderr)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	results, err := benchmark(ctx, opts)
	if ctx.Err() != nil {
		return errors.New("interrupted")
	}
	if err != nil {
		return err
	}
	if opts.rounds == 0 {
		_, err = fmt.Println(strings.Join(append(results.Notes, "All that ran agree with plain Go."), "\n"))
		return err
	}
	if _, err = fmt.Print(results); err == nil && opts.chart != "" {
		err = os.WriteFile(opts.chart, []byte(results.Chart()), 0o666)
	}
	return err
}
