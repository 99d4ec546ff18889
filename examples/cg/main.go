// Cg solves a sparse linear system by conjugate gradients, as plain Go and compiled by Sinter, and compares the times.
//
//	sinter run ./examples/cg                 a 3-D Poisson problem
//	sinter run ./examples/cg -matrix a.mtx   a symmetric positive definite Matrix Market file
//	sinter run ./examples/cg -nas A          the NAS CG benchmark
//
// The solver is in cg.go, and its loops are in kernels.go.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
)

type options struct {
	matrixPath    string
	nasClass      string
	device        string
	maxIterations int
}

func main() {
	var o options
	flag.StringVar(&o.matrixPath, "matrix", "", "solve the matrix in this Matrix Market `file`, which may be gzipped")
	flag.StringVar(&o.nasClass, "nas", "", "run the NAS CG benchmark of this `class`: S, W or A")
	flag.StringVar(&o.device, "device", cmp.Or(os.Getenv("SINTER_DEVICE"), "cpu"), "`name` of the device; see \"sinter devices\"")
	flag.IntVar(&o.maxIterations, "max-iterations", 0, "give up after `n` iterations (default: 10 per row, from 1000 to 100000)")
	flag.Parse()
	if flag.NArg() > 0 {
		exit(2, fmt.Errorf("unexpected argument %q; to read a file, write -matrix FILE", flag.Arg(0)))
	}
	if err := o.validate(); err != nil {
		exit(2, err)
	}

	report, err := run(context.Background(), o)
	if err != nil {
		exit(1, err)
	}
	fmt.Print(report)
}

func (o options) validate() error {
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

func run(ctx context.Context, o options) (report string, err error) {
	dev, err := openDevice(o.device)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, dev.close()) }()

	switch {
	case o.nasClass != "":
		return benchmarkNAS(ctx, dev, o.nasClass)
	case o.matrixPath != "":
		return solveFile(ctx, dev, o.matrixPath, o.maxIterations)
	}
	return solvePoisson(ctx, dev, o.maxIterations)
}

func exit(status int, err error) {
	fmt.Fprintln(os.Stderr, "cg:", err)
	os.Exit(status)
}
