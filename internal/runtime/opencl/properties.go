package opencl

import (
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/dynlib"
	"github.com/sinter-go/sinter/internal/runtime/gpu"
)

// properties is all that a driver needs to know about its device.
type properties struct {
	info         gpu.Info
	buildOptions string
	maxThreads   int
	// offersBinaries is unset for PoCL, which has a cache of its own and compiles a kernel once more to export it.
	offersBinaries bool
}

// reservedLocalBytes is left to the implementation: some keep a few words of local memory for each kernel.
const reservedLocalBytes = 64

// propertiesOf fails if the device cannot run the kernels.
func (cl *api) propertiesOf(d device) (properties, error) {
	q := query{cl: cl, device: d}
	version, platform := q.text(CL_DEVICE_VERSION), q.platformText(CL_PLATFORM_NAME)
	lack := q.lack(version)
	if lack != "" && q.err == nil {
		return properties{}, fmt.Errorf("the OpenCL device %s %s: choose another device or driver", d.Name, lack)
	}
	options := "-cl-std=CL1.2 -w"
	if q.number(CL_DEVICE_SINGLE_FP_CONFIG)&CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT != 0 {
		options += " -cl-fp32-correctly-rounded-divide-sqrt"
	}
	identity := []string{"opencl", platform, q.platformText(CL_PLATFORM_VERSION), d.Name, version, q.text(CL_DRIVER_VERSION), options}
	p := properties{
		info: gpu.Info{
			Name:           d.Name,
			Identity:       strings.Join(identity, "; "),
			Dialect:        dialect,
			Processor:      d.Processor,
			Units:          int(q.number(CL_DEVICE_MAX_COMPUTE_UNITS)),
			SharedBytes:    int(q.number(CL_DEVICE_LOCAL_MEM_SIZE)) - reservedLocalBytes,
			Memory:         q.number(CL_DEVICE_GLOBAL_MEM_SIZE),
			MaxAllocation:  min(q.number(CL_DEVICE_MAX_MEM_ALLOC_SIZE), offsetMask),
			MaxAllocations: slots,
		},
		buildOptions:   options,
		maxThreads:     int(q.number(CL_DEVICE_MAX_WORK_ITEM_SIZES)),
		offersBinaries: platform != "Portable Computing Language",
	}
	return p, q.err
}

// lack names the first requirement that the device does not meet, if any.
func (q *query) lack(version string) string {
	extensions := strings.Fields(q.text(CL_DEVICE_EXTENSIONS))
	switch {
	case strings.HasPrefix(version, "OpenCL 1.0"), strings.HasPrefix(version, "OpenCL 1.1"):
		return "is older than OpenCL 1.2"
	case q.number(CL_DEVICE_COMPILER_AVAILABLE) == CL_FALSE:
		return "has no compiler"
	case q.number(CL_DEVICE_ENDIAN_LITTLE) == CL_FALSE:
		return "is big-endian, unlike the host"
	case q.number(CL_DEVICE_ADDRESS_BITS) != 64:
		return "has 32-bit addresses, unlike the host"
	case !slices.Contains(extensions, "cl_khr_fp64"):
		return "has no doubles (cl_khr_fp64)"
	case !slices.Contains(extensions, "cl_khr_int64_base_atomics"):
		return "has no 64-bit atomics (cl_khr_int64_base_atomics)"
	}
	return ""
}

// A query reads the properties of a device, and keeps the first error.
type query struct {
	cl *api
	device
	err error
}

// number reads an unsigned integer of any width, or the first of an array. The host is little-endian.
func (q *query) number(name uintptr) uint64 {
	var value [16]uint64
	if q.err == nil {
		q.err = call(q.cl.clGetDeviceInfo, q.id, name, unsafe.Sizeof(value), uintptr(unsafe.Pointer(&value)), 0)
	}
	return value[0]
}

func (q *query) text(name uintptr) (text string) {
	if q.err == nil {
		text, q.err = readText(func(room uintptr, value *byte, size *uintptr) error {
			return call(q.cl.clGetDeviceInfo, q.id, name, room, uintptr(unsafe.Pointer(value)), uintptr(unsafe.Pointer(size)))
		})
	}
	return text
}

func (q *query) platformText(name uintptr) (text string) {
	if q.err == nil {
		text, q.err = readText(func(room uintptr, value *byte, size *uintptr) error {
			return call(q.cl.clGetPlatformInfo, q.platform, name, room, uintptr(unsafe.Pointer(value)), uintptr(unsafe.Pointer(size)))
		})
	}
	return text
}

// readText calls get for the size of a string, and again for the string.
func readText(get func(room uintptr, value *byte, size *uintptr) error) (string, error) {
	var size uintptr
	if err := get(0, nil, &size); err != nil || size == 0 {
		return "", err
	}
	buffer := make([]byte, size)
	err := get(size, &buffer[0], nil)
	return strings.TrimSpace(dynlib.Text(buffer)), err
}
