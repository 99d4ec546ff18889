package opencl

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/dynlib"
	"github.com/sinter-go/sinter/internal/runtime/gpu"
)

// A device is one that some platform offers.
type device struct {
	gpu.Description
	platform, id uintptr
}

// setup serialises the finding of devices and the making and releasing of contexts.
// Implementations start and stop themselves in those calls, and not all do so safely from several threads.
var setup sync.Mutex

// Devices lists the devices of all platforms in the order of [Open]'s indices, with processors last.
// If there are none, the error says what to install.
func Devices() ([]gpu.Description, error) {
	setup.Lock()
	defer setup.Unlock()
	defer dynlib.GuardSignals()()
	_, devices, err := findDevices()
	var descriptions []gpu.Description
	for _, d := range devices {
		descriptions = append(descriptions, d.Description)
	}
	return descriptions, err
}

const installDriver = "install the device's OpenCL driver, or PoCL (pocl-opencl-icd on Debian) to run on the processor"

func findDevices() (*api, []device, error) {
	cl, err := loadAPI()
	if err != nil {
		return nil, nil, err
	}
	platforms, err := cl.platforms()
	if err != nil {
		return nil, nil, err
	}
	if len(platforms) == 0 {
		return nil, nil, errors.New("no OpenCL platform: " + installDriver)
	}
	var accelerators, processors []device
	var failures error // a broken platform must not hide the others
	for _, platform := range platforms {
		devices, err := cl.devicesOf(platform)
		failures = errors.Join(failures, err)
		for _, d := range devices {
			if d.Processor {
				processors = append(processors, d)
			} else {
				accelerators = append(accelerators, d)
			}
		}
	}
	switch devices := slices.Concat(accelerators, processors); {
	case len(devices) > 0:
		return cl, devices, nil
	case failures != nil:
		return nil, nil, fmt.Errorf("no OpenCL device (%w): %s", failures, installDriver)
	}
	return nil, nil, errors.New("no OpenCL device: " + installDriver)
}

func (cl *api) platforms() ([]uintptr, error) {
	var count uint32
	err := call(cl.clGetPlatformIDs, 0, 0, uintptr(unsafe.Pointer(&count)))
	if hasStatus(err, CL_PLATFORM_NOT_FOUND_KHR) {
		return nil, nil
	}
	if err != nil || count == 0 {
		return nil, err
	}
	platforms := make([]uintptr, count)
	return platforms, call(cl.clGetPlatformIDs, uintptr(count), uintptr(unsafe.Pointer(&platforms[0])), 0)
}

func (cl *api) devicesOf(platform uintptr) ([]device, error) {
	var count uint32
	err := call(cl.clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL, 0, 0, uintptr(unsafe.Pointer(&count)))
	if hasStatus(err, CL_DEVICE_NOT_FOUND) {
		return nil, nil
	}
	if err != nil || count == 0 {
		return nil, err
	}
	ids := make([]uintptr, count)
	if err := call(cl.clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL, uintptr(count), uintptr(unsafe.Pointer(&ids[0])), 0); err != nil {
		return nil, err
	}
	var devices []device
	for _, id := range ids {
		q := query{cl: cl, device: device{platform: platform, id: id}}
		q.Name = q.text(CL_DEVICE_NAME)
		// A simulator claims every type, and is to be treated as the GPU that it stands in for.
		q.Processor = q.number(CL_DEVICE_TYPE)&^CL_DEVICE_TYPE_DEFAULT == CL_DEVICE_TYPE_CPU
		if q.err != nil {
			return devices, q.err
		}
		devices = append(devices, q.device)
	}
	return devices, nil
}

func noSuchDevice(index int, devices []device) error {
	var present []string
	for i, d := range devices {
		present = append(present, fmt.Sprintf("%d (%s)", i, d.Name))
	}
	return fmt.Errorf("no OpenCL device %d: choose from %s", index, strings.Join(present, ", "))
}
