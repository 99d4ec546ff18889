package device

import (
	"fmt"
	"os"

	"github.com/sinter-go/sinter/internal/runtime/cpu"
	"github.com/sinter-go/sinter/internal/runtime/gpu"
	"github.com/sinter-go/sinter/internal/runtime/hub"
)

// InstanceVariable names the environment variable by which an ensemble tells a program its Instance.
const InstanceVariable = "SINTER_INSTANCE"

// An Instance is a program's part of the device of an ensemble.
type Instance struct {
	// Device is a name that needs no choosing. An accelerator is reached through the hub.
	Device string
	// Threads is the program's share of the cores, and Together how many programs run at once.
	Threads, Together int
	// InstructionSet is the one that the program was compiled for.
	InstructionSet cpu.InstructionSet
}

func (in Instance) String() string {
	return fmt.Sprint(in.Device, " ", in.Threads, " ", in.Together, " ", int(in.InstructionSet))
}

// TakeInstance removes the variable, so that the program and its children see the environment that they would without Sinter.
// If there is none, the program has the default device to itself.
func TakeInstance() (open func() (*Device, error)) {
	text, found := os.LookupEnv(InstanceVariable)
	if !found {
		return func() (*Device, error) { return Open("") }
	}
	var in Instance
	_, err := fmt.Sscan(text, &in.Device, &in.Threads, &in.Together, &in.InstructionSet)
	if err == nil {
		err = os.Unsetenv(InstanceVariable)
	}
	var line hub.Line
	if err == nil && !isProcessor(in.Device) {
		line = hub.Inherited()
	}
	return func() (*Device, error) {
		if err != nil {
			return nil, fmt.Errorf("sinter: %s=%s: %w", InstanceVariable, text, err)
		}
		return in.open(line)
	}
}

func (in Instance) open(line hub.Line) (*Device, error) {
	d, err := openWith(in.Device, func(string) ([]*gpu.Engine, error) {
		driver, err := hub.Join(line)
		if err != nil {
			return nil, err
		}
		e, err := gpu.NewEngine(driver)
		if err != nil {
			return nil, err
		}
		return []*gpu.Engine{e}, nil
	})
	if err != nil {
		return nil, fmt.Errorf("sinter: device %q: %w", in.Device, err)
	}
	d.CPU.MaxThreads, d.CPU.InstructionSet, d.Instances = in.Threads, in.InstructionSet, in.Together
	return d, nil
}
