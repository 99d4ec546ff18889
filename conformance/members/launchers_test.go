package members

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/internal/runtime/devicetest"
	"github.com/sinter-go/sinter/internal/runtime/mpitest"
)

// roleVariable makes the test binary a small program that misbehaves.
const roleVariable = "SINTER_TEST_ROLE"

// play leaves its device open.
func play(role string) {
	dev, err := sinter.Open(os.Getenv(devicetest.OnlyVariable))
	if err != nil {
		fmt.Println(err)
		os.Exit(3)
	}
	end := func() bool {
		switch {
		case dev.Rank() != 1:
		case role == "exits" || role == "exits inside":
			os.Exit(0)
		case role == "fails":
			os.Exit(7)
		case role == "is killed":
			self, _ := os.FindProcess(os.Getpid())
			_ = self.Signal(syscall.SIGKILL)
		}
		return true
	}
	if role != "exits inside" {
		end()
	}
	fmt.Printf("rank %d of %d: %v\n", dev.Rank(), dev.Ranks(), asksOn(context.Background(), dev, make([]float64, 9000), end))
}

// start runs this binary as a job, which must end by itself.
func start(t *testing.T, l mpitest.Launcher, ranks int, device string, settings []string, args ...string) (string, error) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	cmd := l.Command(ctx, ranks, os.Args[0], args...)
	cmd.Env = append(append(cmd.Env, devicetest.OnlyVariable+"="+device), settings...)
	out, err := cmd.CombinedOutput()
	if ctx.Err() != nil {
		t.Fatalf("the job hangs:\n%s", out)
	}
	return string(out), err
}

func eachLauncher(t *testing.T, test func(*testing.T, mpitest.Launcher)) {
	if os.Getenv(devicetest.OnlyVariable) == usualGroups {
		mpitest.Each(t, test)
	}
}

func TestUnderMPI(t *testing.T) {
	eachLauncher(t, func(t *testing.T, l mpitest.Launcher) {
		jobs := map[int]string{1: "mpi+cpu", 2: "mpi+opencl", 4: "mpi+cpu"}
		if l.IsOpenMPI() {
			jobs = map[int]string{2: "mpi+cpu", 3: "mpi+cpu"}
		}
		for ranks, device := range jobs {
			// One rank has nothing to share out, and each rank of mpi+opencl compiles every kernel.
			tests := map[string]string{"1 mpi+cpu": "TestHalos|SharedWrites|Workloads|Fault|Cancel", "2 mpi+opencl": "Stencil|SharedWrites|Push|Fault|Cancel"}[fmt.Sprint(ranks, " ", device)]
			if out, err := start(t, l, ranks, device, nil, "-test.run", tests); err != nil || strings.Count(out, "PASS") != ranks {
				t.Errorf("%d ranks of %s: %v\n%s", ranks, device, err, out)
			}
		}
	})
}

func TestHowJobsEnd(t *testing.T) {
	eachLauncher(t, func(t *testing.T, l mpitest.Launcher) {
		for _, c := range []struct {
			role, words string
			succeeds    bool
		}{
			{"behaves", "rank 2 of 3: <nil>", true},
			{"exits", "rank 0 of 3: sinter: the ranks make different calls: rank 1 has exited, with status 0", true},
			{"exits inside", "rank 1 has exited", true},
			{"fails", "rank 1 has exited, with status 7", false},
			{"is killed", "rank 1 has exited, with status 137", false},
		} {
			if out, err := start(t, l, 3, "mpi+cpu", []string{roleVariable + "=" + c.role}); (err == nil) != c.succeeds || !strings.Contains(out, c.words) {
				t.Errorf("when a rank %s: %v\n%s", c.role, err, out)
			}
		}
	})
}

func TestWhyAJobDoesNotStart(t *testing.T) {
	eachLauncher(t, func(t *testing.T, l mpitest.Launcher) {
		other := map[bool]string{true: "libmpich.so.12", false: "libmpi.so.40"}[l.IsOpenMPI()]
		for _, c := range []struct{ device, library, words string }{
			{"mpi+cpu", other, "the MPI launcher does not match the library"},
			{"mpi+cpu", "/absent/libmpi.so", "correct or unset SINTER_MPI_LIBRARY"},
			{"mpi+opencl:0,9", "", "rank 1: no OpenCL device 9"},
			{"mpi+abacus", "", "no such device"},
		} {
			out, err := start(t, l, 2, c.device, []string{roleVariable + "=behaves", "SINTER_MPI_LIBRARY=" + c.library})
			if err == nil || !strings.Contains(out, c.words) {
				t.Errorf("%s with %q: %v\n%s", c.device, c.library, err, out)
			}
		}
	})
}

func TestAloneItIsOneRank(t *testing.T) {
	if os.Getenv(devicetest.OnlyVariable) != usualGroups {
		return
	}
	for setting, words := range map[string]string{"SLURM_PROCID=0": "rank 0 of 1: <nil>", "SLURM_STEP_NUM_TASKS=4": "--mpi=pmix"} {
		cmd := exec.Command(os.Args[0])
		cmd.Env = append(os.Environ(), devicetest.OnlyVariable+"=mpi+cpu", roleVariable+"=behaves", "SINTER_MPI_LIBRARY=/absent/libmpi.so", setting)
		if out, _ := cmd.Output(); !strings.Contains(string(out), words) {
			t.Errorf("with %s: %s", setting, out)
		}
	}
}
