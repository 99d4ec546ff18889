package demotest

import (
	"math"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/sinter-go/sinter/internal/runtime/devicetest"
	"github.com/sinter-go/sinter/internal/runtime/mpitest"
)

// argumentsVariable makes a test binary run its example.
const argumentsVariable = "SINTER_TEST_ARGUMENTS"

// SameUnderMPI checks that three ranks print what cpu does, but for the lines that start with one of varying, and for rounding.
func SameUnderMPI(t *testing.T, main func(), arguments string, varying ...string) {
	if given, isExample := os.LookupEnv(argumentsVariable); isExample {
		os.Args = append(os.Args[:1], strings.Fields(given)...)
		main()
		return
	} else if len(devicetest.Groups()) > 0 {
		t.Skip("this may be a rank already, which cannot start a job")
	}
	wordsOf := func(t *testing.T, cmd *exec.Cmd, device string) (words []string) {
		cmd.Env = append(cmd.Environ(), argumentsVariable+"="+arguments+" -device "+device)
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		for line := range strings.Lines(strings.ReplaceAll(string(out), "PASS\n", "")) {
			if !slices.ContainsFunc(append(varying, "device", "Sinter time"), func(start string) bool { return strings.HasPrefix(line, start) }) {
				words = append(words, strings.Fields(line)...)
			}
		}
		return words
	}
	only := "-test.run=^" + t.Name() + "$"
	want := wordsOf(t, exec.Command(os.Args[0], only), "cpu")
	mpitest.Each(t, func(t *testing.T, l mpitest.Launcher) {
		if got := wordsOf(t, l.Command(t.Context(), 3, os.Args[0], only), "mpi+cpu"); len(want) == 0 || !slices.EqualFunc(got, want, isNear) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func isNear(a, b string) bool {
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	return a == b || errX == nil && errY == nil && math.Abs(x-y) <= 1e-11
}
