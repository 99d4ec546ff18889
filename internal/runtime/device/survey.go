package device

import (
	"fmt"
	"runtime"
	"strconv"
	"strings"

	"github.com/sinter-go/sinter/internal/runtime/mpi"
)

// TestVariable names the environment variable that lists the only devices to test.
const TestVariable = "SINTER_TEST_DEVICES"

// SplitNames returns those in a list with commas. A number belongs to the group before it.
func SplitNames(list string) (names []string) {
	for item := range strings.SplitSeq(list, ",") {
		item = strings.TrimSpace(item)
		if _, err := strconv.Atoi(item); err == nil && len(names) > 0 {
			names[len(names)-1] += "," + item
		} else if item != "" {
			names = append(names, item)
		}
	}
	return names
}

// A Status says whether a device can be opened, and describes it or gives the reason.
type Status struct {
	Name    string
	Present bool
	Detail  string
}

// Survey tries every device.
func Survey() []Status {
	all := []Status{try("cpu"), try("go")}
	for _, f := range families {
		devices, err := f.devices()
		if err != nil {
			all = append(all, Status{f.name, false, err.Error()})
		}
		for i := range devices {
			all = append(all, try(strings.TrimSuffix(fmt.Sprintf("%s:%d", f.name, i), ":0")))
		}
	}
	library, err := mpi.Find()
	if err != nil {
		return append(all, Status{mpiPrefix + "cpu", true, "as one rank only: " + err.Error()})
	}
	return append(all, Status{mpiPrefix + "cpu", true, library + "; start the program with mpiexec"})
}

func try(name string) Status {
	d, err := open(name)
	if err != nil {
		return Status{name, false, err.Error()}
	}
	defer func() { _ = d.Close() }()
	return Status{name, true, d.describe()}
}

func (d *Device) describe() string {
	switch {
	case len(d.GPUs) > 0:
		info := d.GPUs[0].Info()
		text := fmt.Sprintf("%s, %d units, %.1f GiB", info.Name, info.Units, float64(info.Memory)/(1<<30))
		if err := d.GPUs[0].CanCompile(); err != nil {
			text += "; only for programs with embedded PTX: " + err.Error()
		}
		return text
	case d.CPU.Native:
		return fmt.Sprintf("%d threads, %s SIMD (generated Go in programs built without cgo)", runtime.GOMAXPROCS(0), d.CPU.InstructionSet)
	}
	return fmt.Sprintf("%d threads, generated Go", runtime.GOMAXPROCS(0))
}
