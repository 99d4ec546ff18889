package cuda

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/dynlib"
	"github.com/sinter-go/sinter/internal/runtime/gpu"
)

type device struct {
	name string
	id   int32
}

// Devices lists the devices in the order of [Open]'s indices. If there are none, the error says why.
func Devices() ([]gpu.Description, error) {
	defer dynlib.GuardSignals()()
	_, devices, err := findDevices()
	var descriptions []gpu.Description
	for _, d := range devices {
		descriptions = append(descriptions, gpu.Description{Name: d.name})
	}
	return descriptions, err
}

func findDevices() (*api, []device, error) {
	cu, err := loadAPI()
	if err != nil {
		return nil, nil, err
	}
	var count int32
	if err := cu.call(cu.cuDeviceGetCount, uintptr(unsafe.Pointer(&count))); err != nil {
		return nil, nil, err
	}
	if count == 0 {
		return nil, nil, errors.New(noDevice)
	}
	devices := make([]device, count)
	for i := range devices {
		d := &devices[i]
		if err := cu.call(cu.cuDeviceGet, uintptr(unsafe.Pointer(&d.id)), uintptr(i)); err != nil {
			return nil, nil, err
		}
		var name [256]byte
		if err := cu.call(cu.cuDeviceGetName, uintptr(unsafe.Pointer(&name[0])), uintptr(len(name)), uintptr(d.id)); err != nil {
			return nil, nil, err
		}
		d.name = dynlib.Text(name[:])
	}
	return cu, devices, nil
}

func noSuchDevice(index int, devices []device) error {
	var present []string
	for i, d := range devices {
		present = append(present, fmt.Sprintf("%d (%s)", i, d.name))
	}
	return fmt.Errorf("no CUDA device %d: choose from %s", index, strings.Join(present, ", "))
}

// properties is all that a driver needs to know about its device.
type properties struct {
	info gpu.Info
	// capability is 90 for sm_90.
	capability int
	// driverVersion is the latest CUDA that the driver supports.
	driverVersion version
}

type version struct{ major, minor int32 }

func (v version) String() string { return fmt.Sprintf("%d.%d", v.major, v.minor) }

func (cu *api) propertiesOf(d device) (properties, error) {
	var encodedVersion int32
	var memory uint64
	err := cmp.Or(
		cu.call(cu.cuDriverGetVersion, uintptr(unsafe.Pointer(&encodedVersion))),
		cu.call(cu.cuDeviceTotalMem, uintptr(unsafe.Pointer(&memory)), uintptr(d.id)))
	attribute := func(name uintptr) int {
		var value int32
		err = cmp.Or(err, cu.call(cu.cuDeviceGetAttribute, uintptr(unsafe.Pointer(&value)), name, uintptr(d.id)))
		return int(value)
	}
	p := properties{
		capability:    10*attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) + attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
		driverVersion: version{encodedVersion / 1000, encodedVersion % 1000 / 10},
	}
	p.info = gpu.Info{
		Name: d.name,
		// NVRTC's version is left out: a binary suits the device whichever NVRTC made it.
		Identity: fmt.Sprintf("cuda %s; %s; sm_%d; %s", p.driverVersion, d.name, p.capability, strings.Join(compilerOptions, " ")),
		Dialect:  Dialect,
		TakesPTX: true,
		Units:    attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
		SharedBytes: max(attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK),
			attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)),
		Memory:        memory,
		MaxAllocation: memory,
	}
	return p, err
}
