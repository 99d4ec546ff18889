//go:build linux && (amd64 || arm64) && !sinter_nodrivers

package mpi

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sinter-go/sinter/internal/runtime/drivertest"
	"github.com/sinter-go/sinter/internal/runtime/dynlib"
	"github.com/sinter-go/sinter/internal/runtime/mpitest"
	"github.com/sinter-go/sinter/internal/runtime/testenv"
)

// An implementation is a library with the flags that find its mpi.h.
type implementation struct {
	library string
	flags   []string
}

// implementationsOf asks the C compiler that lies beside a launcher. Some also have the standard ABI.
func implementationsOf(t *testing.T, l mpitest.Launcher) []implementation {
	show, err := exec.Command(filepath.Join(filepath.Dir(string(l)), strings.Replace(filepath.Base(string(l)), "mpiexec", "mpicc", 1)), "-show").Output()
	if err != nil {
		testenv.Missing(t, "the mpicc of "+string(l))
	}
	own, folder := implementation{flags: []string{"-DOMPI_SKIP_MPICXX", "-DMPICH_SKIP_MPICXX"}}, ""
	for _, flag := range strings.Fields(string(show)) {
		switch {
		case strings.HasPrefix(flag, "-I"):
			own.flags = append(own.flags, flag)
		case strings.HasPrefix(flag, "-L"):
			folder = flag[2:]
		case strings.HasPrefix(flag, "-lmpi"):
			own.library = filepath.Join(folder, "lib"+flag[2:]+".so")
		}
	}
	standard := implementation{filepath.Join(folder, "libmpi_abi.so"), append([]string{"-DMPI_ABI"}, own.flags...)}
	if _, err := os.Stat(standard.library); err == nil {
		return []implementation{own, standard}
	}
	return []implementation{own}
}

// constants prints what an abi holds. Open MPI's handles are the addresses of symbols.
const constants = `#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
static void handle(uintptr_t value) {
	Dl_info symbol;
	if (dladdr((void *)value, &symbol) && symbol.dli_sname) printf("%s ", symbol.dli_sname); else printf("%lu ", value);
}
int main(void) {
	handle((uintptr_t)MPI_COMM_WORLD);
	handle((uintptr_t)MPI_BYTE);
	printf("%lu %d %d %d", (uintptr_t)MPI_STATUS_IGNORE, MPI_ANY_SOURCE, MPI_THREAD_FUNNELED, sizeof(MPI_Request) <= sizeof(uintptr_t));
}`

func TestBindingMatchesEachHeader(t *testing.T) {
	mpitest.Each(t, func(t *testing.T, l mpitest.Launcher) {
		for _, in := range implementationsOf(t, l) {
			drivertest.CheckBinding(t, "#include <mpi.h>", in.flags...)
			program := filepath.Join(t.TempDir(), "constants")
			build := exec.Command("gcc", append(in.flags, "-o", program, "-fPIC", "-xc", "-", "-xnone", in.library, "-Wl,-rpath,"+filepath.Dir(in.library), "-Wl,--allow-shlib-undefined")...)
			build.Stdin = strings.NewReader(constants)
			if out, err := build.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
			want, errRun := exec.Command(program).Output()
			library, err := dynlib.Open(in.library)
			if err != nil || errRun != nil {
				t.Fatal(err, errRun)
			}
			m, err := bind(library)
			name := func(handle uintptr, symbol string) string {
				return map[bool]string{true: symbol, false: fmt.Sprint(handle)}[handle == library.Symbol(symbol)]
			}
			got := fmt.Sprint(name(m.world, "ompi_mpi_comm_world"), " ", name(m.bytes, "ompi_mpi_byte"), " ", m.noStatus, m.anySource, m.threadsFunnel, 1)
			if t.Log(m.name, in.library); err != nil || got != string(want) {
				t.Errorf("%s: got %s, %v, want %s", in.library, got, err, want)
			}
		}
	})
}
