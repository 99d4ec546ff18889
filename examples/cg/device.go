package main

import (
	"context"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/examples/internal/sparse"
)

// device runs the twins that "sinter gen" writes for CG and NAS.
type device struct {
	name   string
	handle *sinter.Device
}

func openDevice(name string) (device, error) {
	handle, err := sinter.Open(name)
	return device{name: name, handle: handle}, err
}

func (d device) close() error { return d.handle.Close() }

func (d device) launches() int64 { return d.handle.Stats().Launches }

func (d device) cg(ctx context.Context, s system, x []float64, maxIterations int) (iterations int, err error) {
	return CGOn(ctx, d.handle, s.a, s.inverseDiagonal, x, s.b, tolerance, maxIterations)
}

func (d device) nas(ctx context.Context, a sparse.CSR, shift float64) (zeta, residual float64, err error) {
	return NASOn(ctx, d.handle, a, shift)
}
