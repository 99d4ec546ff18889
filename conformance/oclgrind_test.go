package conformance

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sinter-go/sinter/conformance/oracle"
	"github.com/sinter-go/sinter/internal/runtime/devicetest"
	"github.com/sinter-go/sinter/internal/runtime/testenv"
)

// underOclgrind runs some tests again on Oclgrind, which has teams as a GPU does, and returns what it reports.
func underOclgrind(t *testing.T, tests string) string {
	t.Helper()
	if !devicetest.Wanted("oclgrind") {
		t.Skip("not among " + devicetest.OnlyVariable)
	}
	command, err := exec.LookPath("oclgrind")
	if err != nil {
		testenv.Missing(t, "oclgrind")
	}
	log := filepath.Join(t.TempDir(), "log")
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run", tests)
	// The command itself crashes Go programs, so its library is loaded as a platform.
	child.Env = append(os.Environ(), devicetest.OnlyVariable+"=opencl", "SINTER_TEST_REQUIRE=1", "OCLGRIND_DATA_RACES=1", "OCLGRIND_LOG="+log,
		"OCL_ICD_VENDORS="+filepath.Join(filepath.Dir(command), "../lib/oclgrind/liboclgrind-rt-icd.so"))
	if output, err := child.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
	report, err := os.ReadFile(log)
	if err != nil {
		t.Fatal(err)
	}
	return string(report)
}

func TestOclgrindReportsNothing(t *testing.T) {
	if report := underOclgrind(t, "^TestTeams"); report != "" {
		t.Errorf("%.4000s", report)
	}
}

func TestOclgrindReportsABrokenPromise(t *testing.T) {
	if report := underOclgrind(t, "^TestBrokenPromiseStillKeepsAWrite$"); !strings.Contains(report, "data race") {
		t.Errorf("no race in %q", report)
	}
}

func TestBrokenPromiseStillKeepsAWrite(t *testing.T) {
	plain := []int{-1}
	lastWriter(plain, make([]int, 100))
	for _, target := range oracle.GPUs(t) {
		last := []int{-1}
		if err := lastWriterOn(t.Context(), target.Device, last, make([]int, 100)); err != nil || last[0] < 0 || last[0] > plain[0] {
			t.Errorf("%s: got %v, %v", target.Name, last, err)
		}
	}
}
