package direct

import (
	"fmt"
	"os/exec"
	"testing"

	"github.com/sinter-go/sinter/internal/runtime/devicetest"
	"github.com/sinter-go/sinter/internal/runtime/mpitest"
)

// sweep has some lines that fail.
var sweep = linesOf(13, func(i int) string { return fmt.Sprintf("-side %d -sweeps %d -report 5", i%5, 5+i) })

func TestInstancesAreSpreadOverAGroup(t *testing.T) {
	onDevices(t, func(t *testing.T, device string) {
		if s := check(t, device+":0,0", "examples/relax", sweep, "-parallel", "4"); s.Together != 8 || s.Failed() == 0 {
			t.Errorf("got %v", &s)
		}
	}, "opencl")
}

func TestInstancesAreSpreadOverRanks(t *testing.T) {
	mpitest.Each(t, func(t *testing.T, l mpitest.Launcher) {
		member := map[bool]string{true: "cpu", false: "opencl"}[l.IsOpenMPI()]
		if !devicetest.Wanted(member) {
			return
		}
		command := func(program string, args ...string) *exec.Cmd { return l.Command(t.Context(), 3, program, args...) }
		if s := checkWith(t, command, "mpi+"+member, "examples/relax", sweep, "-parallel", "2"); s.Together != 6 || s.Failed() == 0 {
			t.Errorf("got %v", &s)
		}
	})
}
