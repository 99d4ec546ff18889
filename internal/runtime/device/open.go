package device

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter-go/sinter/internal/runtime/cpu"
	"github.com/sinter-go/sinter/internal/runtime/cuda"
	"github.com/sinter-go/sinter/internal/runtime/gpu"
	"github.com/sinter-go/sinter/internal/runtime/opencl"
	"github.com/sinter-go/sinter/internal/runtime/record"
	"github.com/sinter-go/sinter/internal/runtime/spread"
	"github.com/sinter-go/sinter/internal/runtime/strand"
)

const (
	// NameVariable names the environment variable that picks the default device.
	NameVariable = "SINTER_DEVICE"
	// FusionVariable names the one that is "off" to run each loop as a launch of its own, for measuring.
	FusionVariable = "SINTER_FUSION"
)

// A family is a kind of accelerator.
type family struct {
	name    string
	devices func() ([]gpu.Description, error)
	open    func(index int) (gpu.Driver, error)
}

// families are in the order in which auto tries them.
var families = []family{{"cuda", cuda.Devices, cuda.Open}, {"opencl", opencl.Devices, opencl.Open}}

// Open opens the device that name describes.
func Open(name string) (*Device, error) {
	from := ""
	if name == "" {
		name, from = os.Getenv(NameVariable), " (from "+NameVariable+")"
	}
	if name == "" {
		name, from = "cpu", ""
	}
	d, err := open(name)
	if err != nil {
		return nil, fmt.Errorf("sinter: device %q%s: %w", name, from, err)
	}
	return d, nil
}

func open(name string) (*Device, error) {
	if member, ranks := strings.CutPrefix(name, mpiPrefix); ranks {
		return openRanks(member)
	} else if name == "auto" {
		return openFastest()
	}
	d, err := openWith(name, openAccelerators)
	if err != nil || len(d.GPUs) < 2 {
		return d, err
	}
	if d.Group, err = spread.OfEngines(d.GPUs); err != nil {
		return nil, errors.Join(err, d.free())
	}
	d.CPU.Scratch.Sparse = true
	return d, nil
}

func isProcessor(name string) bool { return name == "cpu" || name == "go" }

func openWith(name string, accelerators func(name string) ([]*gpu.Engine, error)) (d *Device, err error) {
	fusion := os.Getenv(FusionVariable)
	if fusion != "" && fusion != "on" && fusion != "off" {
		return nil, fmt.Errorf("%s=%s is neither on nor off", FusionVariable, fusion)
	}
	mode, err := strand.ModeOf(os.Getenv(strand.ModeVariable))
	if err != nil {
		return nil, err
	}
	d = &Device{name: name, Unfused: fusion == "off"}
	if d.Track, err = record.Open(name); err != nil {
		return nil, err
	}
	if d.CPU, err = cpu.Open(name != "go"); err != nil {
		return nil, err
	}
	if !isProcessor(name) {
		if d.GPUs, err = accelerators(name); err != nil {
			return nil, errors.Join(err, d.free())
		}
	}
	d.Strands = strand.PolicyFor(mode, len(d.GPUs) > 0 && !d.GPUs[0].Info().Processor)
	d.users.Store(1)
	return d, nil
}

// openFastest takes the first accelerator that works. The processor is faster as cpu than through OpenCL.
func openFastest() (*Device, error) {
	for _, f := range families {
		if !f.hasAccelerator() {
			continue
		}
		if d, err := open(f.name); err == nil {
			if d.GPUs[0].CanCompile() == nil {
				return d, nil
			}
			_ = d.Close()
		}
	}
	return open("cpu")
}

func (f family) hasAccelerator() bool {
	all, _ := f.devices()
	return len(all) > 0 && !all[0].Processor
}

// IsAccelerator reports whether a name leads to a device with a driver.
func IsAccelerator(name string) bool {
	if name == "auto" {
		return slices.ContainsFunc(families, family.hasAccelerator)
	}
	return !isProcessor(strings.TrimPrefix(name, mpiPrefix))
}

// OpenDriver opens that of the first accelerator in a name. It returns nil for a processor.
func OpenDriver(name string) (gpu.Driver, error) {
	if isProcessor(name) {
		return nil, nil
	}
	f, indices, err := parse(name)
	if err != nil {
		return nil, err
	}
	return f.open(append(indices, 0)[0])
}

// parse returns the family of a name, and the indices that it lists. They are nil for the family's plain name.
func parse(name string) (f family, indices []int, err error) {
	kind, list, numbered := strings.Cut(name, ":")
	at := slices.IndexFunc(families, func(f family) bool { return f.name == kind })
	if at < 0 {
		return f, nil, errors.New("no such device; use cpu, go, cuda, opencl, auto, a group such as cuda:0,1, or mpi+cpu")
	} else if f = families[at]; !numbered {
		return f, nil, nil
	} else if list == "all" {
		all, err := f.devices()
		for i := range all {
			// Processors come last, and would only hold accelerators up.
			if all[i].Processor == all[0].Processor {
				indices = append(indices, i)
			}
		}
		return f, indices, err
	}
	for number := range strings.SplitSeq(list, ",") {
		index, err := strconv.ParseUint(strings.TrimSpace(number), 10, 16)
		if err != nil {
			return f, nil, fmt.Errorf("%q is not a device's number; write %s, %[2]s:0, %[2]s:0,1 or %[2]s:all", number, kind)
		}
		indices = append(indices, int(index))
	}
	return f, indices, nil
}

// openAccelerators returns those that it has opened, also if it fails.
func openAccelerators(name string) (engines []*gpu.Engine, err error) {
	f, indices, err := parse(name)
	if err != nil {
		return nil, err
	} else if indices == nil {
		indices = []int{0}
	}
	for _, index := range indices {
		track, err := record.Open(fmt.Sprint(f.name, ":", index))
		if err != nil {
			return engines, err
		}
		driver, err := f.open(index)
		if err != nil {
			return engines, err
		}
		e, err := gpu.NewEngine(driver)
		if err != nil {
			return engines, err
		}
		e.Track, engines = track, append(engines, e)
	}
	return engines, nil
}
