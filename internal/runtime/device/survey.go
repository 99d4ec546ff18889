package device

import (
	"fmt"
	"runtime"
)

// A Status says whether a device can be opened, and describes it or gives the reason.
type Status struct {
	Name    string
	Present bool
	Detail  string
}

// Survey tries every kind of device.
func Survey() []Status {
	var all []Status
	for _, name := range []string{"cpu", "go"} {
		d, err := Open(name)
		if err != nil {
			all = append(all, Status{name, false, err.Error()})
			continue
		}
		code := "generated Go"
		if d.engine.Native {
			code = d.engine.InstructionSet.String() + " SIMD (generated Go in programs built without cgo)"
		}
		all = append(all, Status{name, true, fmt.Sprintf("%d threads, %s", runtime.GOMAXPROCS(0), code)})
		d.Close()
	}
	for _, name := range []string{"cuda", "opencl", "mpi+cpu"} {
		all = append(all, Status{name, false, whyAbsent(name)})
	}
	return all
}
