package main

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/examples/internal/demo"
	"github.com/sinter-go/sinter/examples/internal/matrixmarket"
	"github.com/sinter-go/sinter/examples/internal/sparse"
)

// Each function here runs one kind of problem, and returns its results as "name: value" lines.

// poissonSide gives a problem that outgrows a core's cache, yet takes plain Go under a second.
const poissonSide = 64

func solvePoisson(ctx context.Context, dev *sinter.Device, maxIterations int) (string, error) {
	a, err := poisson(poissonSide)
	if err != nil {
		return "", err
	}
	return solve(ctx, dev, fmt.Sprintf("3-D Poisson, %d points a side", poissonSide), a, maxIterations)
}

func solveFile(ctx context.Context, dev *sinter.Device, path string, maxIterations int) (string, error) {
	a, err := matrixmarket.ReadFile(path)
	if err != nil {
		return "", err
	}
	report, err := solve(ctx, dev, path, a, maxIterations)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return report, nil
}

func solve(ctx context.Context, dev *sinter.Device, name string, a sparse.CSR, maxIterations int) (string, error) {
	s, err := newSystem(a)
	if err != nil {
		return "", fmt.Errorf("CG cannot solve this: %w", err)
	}
	if maxIterations == 0 {
		maxIterations = defaultMaxIterations(a.Rows)
	}
	var iterations int
	x, plainX := make([]float64, a.Rows), make([]float64, a.Rows)
	times, err := demo.Compare(dev, func() (err error) {
		iterations, err = s.solveOn(ctx, dev, x, maxIterations)
		return err
	}, func() error {
		_, err := CG(s.a, s.inverseDiagonal, plainX, s.b, tolerance, maxIterations)
		return err
	})
	if errors.Is(err, errNoConvergence) {
		return "", fmt.Errorf("%w in %d iterations (relative residual %.3g): the matrix may be singular or "+
			"ill-conditioned; -max-iterations raises the limit", err, maxIterations, s.residual(x))
	}
	if err != nil {
		return "", err
	}
	return describe(name, a) + fmt.Sprintf("iterations: %d\nresidual: %.3e\nlargest error: %.3e\n%v",
		iterations, s.residual(x), largestError(x), times), nil
}

// defaultMaxIterations leaves ample room for rounding; in exact arithmetic, one iteration per row would do.
func defaultMaxIterations(rows int) int {
	return 10 * min(max(rows, 100), 10_000)
}

func benchmarkNAS(ctx context.Context, dev *sinter.Device, className string) (string, error) {
	class, err := findNASClass(className)
	if err != nil {
		return "", err
	}
	a, err := class.matrix()
	if err != nil {
		return "", err
	}
	var zeta, residual float64
	times, err := demo.Compare(dev, func() (err error) {
		zeta, residual, err = NASOn(ctx, dev, a, class.shift)
		return err
	}, func() error {
		NAS(a, class.shift)
		return nil
	})
	if err != nil {
		return "", err
	}
	miss := math.Abs(zeta - class.publishedZeta)
	if math.IsNaN(miss) || miss > nasZetaTolerance {
		return "", fmt.Errorf("NAS verification failed: zeta is %.13f, but %v is published", zeta, class.publishedZeta)
	}
	return describe("NAS CG, class "+class.name, a) + fmt.Sprintf(
		"iterations: %d\nCG steps: %d\nresidual: %.3e\nzeta: %.13f\nzeta error: %.1e\n%v",
		nasIterations, nasIterations*nasCGSteps, residual, zeta, miss, times), nil
}

func describe(name string, a sparse.CSR) string {
	return fmt.Sprintf("problem: %s\nrows: %d\nentries: %d\n", name, a.Rows, len(a.Val))
}
