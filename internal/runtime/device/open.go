package device

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/sinter-go/sinter/internal/runtime/cpu"
	"github.com/sinter-go/sinter/internal/runtime/cuda"
	"github.com/sinter-go/sinter/internal/runtime/gpu"
	"github.com/sinter-go/sinter/internal/runtime/opencl"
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

var errNoMPI = errors.New("this version has no MPI back end")

// Open opens the device that name describes.
func Open(name string) (*Device, error) {
	from := ""
	if name == "" {
		name, from = os.Getenv(NameVariable), " (from "+NameVariable+")"
	}
	if name == "" {
		name = "cpu"
	}
	d, err := open(name)
	if err != nil {
		return nil, fmt.Errorf("sinter: device %q%s: %w", name, from, err)
	}
	return d, nil
}

func open(name string) (*Device, error) {
	if name == "auto" {
		return openFastest()
	}
	return openWith(name, openAccelerator)
}

func openWith(name string, accelerator func(name string) (*gpu.Engine, error)) (d *Device, err error) {
	fusion := os.Getenv(FusionVariable)
	if fusion != "" && fusion != "on" && fusion != "off" {
		return nil, fmt.Errorf("%s=%s is neither on nor off", FusionVariable, fusion)
	}
	mode, err := strand.ModeOf(os.Getenv(strand.ModeVariable))
	if err != nil {
		return nil, err
	}
	d = &Device{name: name, Unfused: fusion == "off"}
	if d.CPU, err = cpu.Open(name != "go"); err != nil {
		return nil, err
	}
	if name != "cpu" && name != "go" {
		if d.GPU, err = accelerator(name); err != nil {
			d.CPU.Close()
			return nil, err
		}
	}
	d.Strands = strand.PolicyFor(mode, d.GPU != nil && !d.GPU.Info().Processor)
	d.users.Store(1)
	return d, nil
}

// openFastest takes the first accelerator that works. The processor is faster as cpu than through OpenCL.
func openFastest() (*Device, error) {
	for _, f := range families {
		if all, _ := f.devices(); len(all) == 0 || all[0].Processor {
			continue
		}
		if d, err := open(f.name); err == nil {
			if d.GPU.CanCompile() == nil {
				return d, nil
			}
			_ = d.Close()
		}
	}
	return open("cpu")
}

func openAccelerator(name string) (*gpu.Engine, error) {
	kind, number, numbered := strings.Cut(name, ":")
	for _, f := range families {
		if f.name != kind {
			continue
		}
		index, err := strconv.ParseUint(number, 10, 16)
		switch {
		case number == "all" || strings.Contains(number, ","):
			return nil, fmt.Errorf("this version cannot use several devices as one; use %s:0", kind)
		case numbered && err != nil:
			return nil, fmt.Errorf("%q is not a device's number; write %s or %[2]s:0", number, kind)
		}
		driver, err := f.open(int(index))
		if err != nil {
			return nil, err
		}
		return gpu.NewEngine(driver)
	}
	if strings.HasPrefix(name, "mpi+") {
		return nil, errNoMPI
	}
	return nil, errors.New("no such device; use cpu, go, cuda, opencl or auto")
}
