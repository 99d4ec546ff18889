// Cg solves a sparse linear system by conjugate gradients, as plain Go and compiled by Sinter, and compares the times.
//
//	sinter run ./examples/cg                 a 3-D Poisson problem
//	sinter run ./examples/cg -matrix a.mtx   a symmetric positive definite Matrix Market file
//	sinter run ./examples/cg -nas A          the NAS CG benchmark
//
// The solver is in cg.go, and its loops are in kernels.go.
package main

import (
	"context"
	"errors"
	"flag"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/examples/internal/demo"
)

type options struct {
	matrixPath    string
	nasClass      string
	maxIterations int
}

func main() {
	var o options
	flag.StringVar(&o.matrixPath, "matrix", "", "solve the matrix in this Matrix Market `file`, which may be gzipped")
	flag.StringVar(&o.nasClass, "nas", "", "run the NAS CG benchmark of this `class`: S, W or A")
	flag.IntVar(&o.maxIterations, "max-iterations", 0, "give up after `n` iterations (default: 10 per row, from 1000 to 100000)")
	demo.Main("cg", &o)
}

func (o options) Validate() error {
	switch {
	case o.matrixPath != "" && o.nasClass != "":
		return errors.New("give -matrix or -nas, not both")
	case o.maxIterations < 0:
		return errors.New("-max-iterations must be positive")
	case o.maxIterations != 0 && o.nasClass != "":
		return errors.New("-max-iterations does not apply to -nas, whose iterations are fixed")
	}
	return nil
}

func (o options) Run(ctx context.Context, dev *sinter.Device) (report string, err error) {
	switch {
	case o.nasClass != "":
		return benchmarkNAS(ctx, dev, o.nasClass)
	case o.matrixPath != "":
		return solveFile(ctx, dev, o.matrixPath, o.maxIterations)
	}
	return solvePoisson(ctx, dev, o.maxIterations)
}
