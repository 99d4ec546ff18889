// Package mpitest starts test programs under each MPI implementation.
package mpitest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sinter-go/sinter/internal/runtime/testenv"
)

// LaunchersVariable names the environment variable that lists the launchers to test, as PATH lists folders.
const LaunchersVariable = "SINTER_TEST_MPIEXEC"

// A Launcher is the path of an mpiexec.
type Launcher string

// Names lists the launchers to test. By default those are Debian's.
func Names() []string {
	if names := filepath.SplitList(os.Getenv(LaunchersVariable)); len(names) > 0 {
		return names
	}
	return []string{"mpiexec.mpich", "mpiexec.openmpi"}
}

// Each runs test with each launcher.
func Each(t *testing.T, test func(*testing.T, Launcher)) {
	t.Helper()
	for _, name := range Names() {
		t.Run(filepath.Base(name), func(t *testing.T) {
			path, err := exec.LookPath(name)
			if err != nil {
				testenv.Missing(t, name)
			}
			test(t, Launcher(path))
		})
	}
}

// IsOpenMPI asks the launcher.
func (l Launcher) IsOpenMPI() bool {
	version, _ := exec.Command(string(l), "--version").Output()
	return strings.Contains(string(version), "Open")
}

// Environment lets Open MPI run as root, in a container, with more ranks than cores.
var Environment = []string{
	"OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1", "OMPI_MCA_pml=ob1", "OMPI_MCA_btl=self,vader",
	"OMPI_MCA_rmaps_base_oversubscribe=1", "PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe",
}

// Command returns one that runs a job.
func (l Launcher) Command(ctx context.Context, ranks int, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, string(l), append([]string{"-n", fmt.Sprint(ranks), program}, args...)...)
	cmd.Env = append(os.Environ(), Environment...)
	// A launcher that is killed leaves its ranks running.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	return cmd
}
