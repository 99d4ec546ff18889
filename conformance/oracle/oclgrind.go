package oracle

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/sinter-go/sinter/internal/runtime/devicetest"
	"github.com/sinter-go/sinter/internal/runtime/testenv"
)

// UnderOclgrind runs some tests again on Oclgrind, which has teams as a GPU does, and returns what it reports.
func UnderOclgrind(t *testing.T, tests string) string {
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
	// Clang leaves a scope through a switch, which LLVM narrows to a few bits, and Oclgrind then misses its negative cases.
	// The kernel cache knows nothing of this option.
	child.Env = append(child.Env, "OCLGRIND_BUILD_OPTIONS=-disable-lifetime-markers", "XDG_CACHE_HOME="+t.TempDir())
	if output, err := child.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
	report, err := os.ReadFile(log)
	if err != nil {
		t.Fatal(err)
	}
	return string(report)
}
