package main

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/examples/internal/demotest"
)

func TestReferenceMatrices(t *testing.T) {
	for _, c := range []struct {
		file                      string
		rows, entries             float64
		iterations, spread, worst float64 // reordered sums move the iteration count
	}{
		{file: "bcsstk13.mtx", rows: 2003, entries: 83883, iterations: 1425, spread: 50, worst: 1e-4},
		{file: "LFAT5.mtx", rows: 14, entries: 46, iterations: 7, worst: 1e-9},
	} {
		t.Run(c.file, func(t *testing.T) {
			path := sharedMatrix(t, c.file)
			demotest.OnEachDevice(t, func(t *testing.T, dev *sinter.Device) {
				report, err := solveFile(t.Context(), dev, path, 0)
				demotest.Must(t, err)
				demotest.WantValue(t, report, "rows", c.rows, 0)
				demotest.WantValue(t, report, "entries", c.entries, 0)
				demotest.WantValue(t, report, "iterations", c.iterations, c.spread)
				demotest.WantValue(t, report, "residual", 0, 1.01*tolerance)
				demotest.WantValue(t, report, "largest error", 0, c.worst)
			})
		})
	}
}

func TestUnsymmetricReferenceMatrixIsRefused(t *testing.T) {
	_, err := options{matrixPath: sharedMatrix(t, "west0067.mtx")}.Run(t.Context(), demotest.Open(t, "go"))
	demotest.WantError(t, err, "not symmetric: entry (1, 8) is -0.8341818 but entry (8, 1) is -0.1575082")
}

func TestUnsolvableMatricesAreRefused(t *testing.T) {
	for _, c := range []struct {
		name, symmetry, body string
		maxIterations        int
		want                 string
	}{
		{"empty", "general", "0 0 0", 0, "the matrix is empty"},
		{"oblong", "general", "2 3 1\n1 1 1", 0, "not square: it has 2 rows and 3 columns"},
		{"one triangle", "general", "2 2 3\n1 1 2\n2 1 1\n2 2 2", 0, "not symmetric: entry (2, 1) is 1 but entry (1, 2) is 0"},
		{"skew", "skew-symmetric", "2 2 1\n2 1 1", 0, "not symmetric"},
		{"missing diagonal", "symmetric", "2 2 1\n1 1 1", 0, "diagonal entry (2, 2) is missing"},
		{"zero diagonal", "symmetric", "1 1 1\n1 1 0", 0, "diagonal entry (1, 1) is 0"},
		{"negative diagonal", "symmetric", "2 2 2\n1 1 1\n2 2 -3", 0, "diagonal entry (2, 2) is -3"},
		{"vanishing diagonal", "symmetric", "2 2 2\n1 1 1e300\n2 2 1e-300", 0, "diagonal entry (2, 2) is too small"},
		{"negative minor", "symmetric", "2 2 3\n1 1 1\n2 1 2\n2 2 1", 0, "not positive definite: entry (1, 2) is 2"},
		{"Laplacian", "symmetric", "3 3 5\n1 1 .1\n2 1 -.1\n2 2 .3\n3 2 -.2\n3 3 .2", 0, "singular"},
		{"indefinite", "symmetric", "3 3 5\n1 1 1\n2 1 -.9\n2 2 1\n3 2 -.9\n3 3 1", 0, "p·Ap <= 0"},
		{"out of iterations", "symmetric", "2 2 3\n1 1 4\n2 1 1\n2 2 9", 1, "did not converge in 1 iterations"},
	} {
		t.Run(c.name, func(t *testing.T) {
			path := writeMatrix(t, c.symmetry, c.body)
			demotest.OnEachDevice(t, func(t *testing.T, dev *sinter.Device) {
				_, err := solveFile(t.Context(), dev, path, c.maxIterations)
				demotest.WantError(t, err, c.want)
			})
		})
	}
}

func TestUnitsDoNotMatter(t *testing.T) {
	for _, exponent := range []int{-300, 0, 300} {
		// The triangles differ in the last digit, as they do after assembly in floating point.
		body := fmt.Sprintf("2 2 4\n1 1 4e%[1]d\n2 1 1e%[1]d\n1 2 1.000000000000001e%[1]d\n2 2 9e%[1]d", exponent)
		report, err := options{matrixPath: writeMatrix(t, "general", body)}.Run(t.Context(), demotest.Open(t, "cpu"))
		demotest.Must(t, err)
		demotest.WantValue(t, report, "iterations", 2, 0)
		demotest.WantValue(t, report, "largest error", 0, 1e-12)
	}
}

func TestNASReport(t *testing.T) {
	report, err := options{nasClass: "s"}.Run(t.Context(), demotest.Open(t, "cpu"))
	demotest.Must(t, err)
	demotest.WantValue(t, report, "iterations", 15, 0)
	demotest.WantValue(t, report, "residual", 0, 1e-13)
	demotest.WantValue(t, report, "zeta", 8.5971775078648, 1e-10)

	_, err = options{nasClass: "Z"}.Run(t.Context(), demotest.Open(t, "cpu"))
	demotest.WantError(t, err, `unknown NAS class "Z"`)
}

func TestConflictingOptionsAreRefused(t *testing.T) {
	demotest.WantError(t, options{matrixPath: "a.mtx", nasClass: "S"}.Validate(), "not both")
	demotest.WantError(t, options{maxIterations: -1}.Validate(), "must be positive")
	demotest.WantError(t, options{maxIterations: 5, nasClass: "S"}.Validate(), "does not apply")
}

// sharedMatrix finds a public matrix that is kept beside the repository, not in it.
func sharedMatrix(t *testing.T, name string) string {
	t.Helper()
	path := filepath.Join("..", "..", "..", "shared", "data", name)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("reference matrix is absent: %v", err)
	}
	return path
}

func writeMatrix(t *testing.T, symmetry, body string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "a.mtx")
	demotest.Must(t, os.WriteFile(path, []byte("%%MatrixMarket matrix coordinate real "+symmetry+"\n"+body+"\n"), 0o600))
	return path
}
