package opencl

import (
	"errors"
	"fmt"
	"os"
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/dynlib"
)

// Constants and functions keep their names from cl.h, against which a test checks them.
const (
	CL_SUCCESS                       = 0
	CL_DEVICE_NOT_FOUND              = -1
	CL_MEM_OBJECT_ALLOCATION_FAILURE = -4
	CL_OUT_OF_RESOURCES              = -5
	CL_OUT_OF_HOST_MEMORY            = -6
	CL_INVALID_BUFFER_SIZE           = -61
	CL_PLATFORM_NOT_FOUND_KHR        = -1001

	CL_FALSE = 0
	CL_TRUE  = 1

	CL_PLATFORM_VERSION = 0x0901
	CL_PLATFORM_NAME    = 0x0902

	CL_DEVICE_TYPE_DEFAULT = 1 << 0
	CL_DEVICE_TYPE_CPU     = 1 << 1
	CL_DEVICE_TYPE_ALL     = 0xFFFFFFFF

	CL_DEVICE_TYPE                = 0x1000
	CL_DEVICE_MAX_COMPUTE_UNITS   = 0x1002
	CL_DEVICE_MAX_WORK_ITEM_SIZES = 0x1005
	CL_DEVICE_ADDRESS_BITS        = 0x100D
	CL_DEVICE_MAX_MEM_ALLOC_SIZE  = 0x1010
	CL_DEVICE_SINGLE_FP_CONFIG    = 0x101B
	CL_DEVICE_GLOBAL_MEM_SIZE     = 0x101F
	CL_DEVICE_LOCAL_MEM_SIZE      = 0x1023
	CL_DEVICE_ENDIAN_LITTLE       = 0x1026
	CL_DEVICE_COMPILER_AVAILABLE  = 0x1028
	CL_DEVICE_NAME                = 0x102B
	CL_DRIVER_VERSION             = 0x102D
	CL_DEVICE_VERSION             = 0x102F
	CL_DEVICE_EXTENSIONS          = 0x1030

	CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT = 1 << 7

	CL_CONTEXT_PLATFORM = 0x1084

	CL_QUEUE_PROFILING_ENABLE  = 1 << 1
	CL_PROFILING_COMMAND_START = 0x1282
	CL_PROFILING_COMMAND_END   = 0x1283

	CL_MEM_READ_WRITE     = 1 << 0
	CL_MEM_USE_HOST_PTR   = 1 << 3
	CL_MEM_ALLOC_HOST_PTR = 1 << 4

	CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED = 1 << 1

	CL_MAP_READ  = 1 << 0
	CL_MAP_WRITE = 1 << 1

	CL_PROGRAM_BINARY_SIZES   = 0x1165
	CL_PROGRAM_BINARIES       = 0x1166
	CL_PROGRAM_BUILD_LOG      = 0x1183
	CL_KERNEL_WORK_GROUP_SIZE = 0x11B0
)

// An api holds the functions of one OpenCL library. None is newer than version 1.2.
type api struct {
	clGetPlatformIDs            dynlib.Func
	clGetPlatformInfo           dynlib.Func
	clGetDeviceIDs              dynlib.Func
	clGetDeviceInfo             dynlib.Func
	clCreateContext             dynlib.Func
	clReleaseContext            dynlib.Func
	clCreateCommandQueue        dynlib.Func
	clReleaseCommandQueue       dynlib.Func
	clFlush                     dynlib.Func
	clFinish                    dynlib.Func
	clCreateBuffer              dynlib.Func
	clReleaseMemObject          dynlib.Func
	clEnqueueMigrateMemObjects  dynlib.Func
	clEnqueueMapBuffer          dynlib.Func
	clEnqueueUnmapMemObject     dynlib.Func
	clEnqueueWriteBuffer        dynlib.Func
	clEnqueueReadBuffer         dynlib.Func
	clEnqueueCopyBuffer         dynlib.Func
	clEnqueueFillBuffer         dynlib.Func
	clEnqueueMarkerWithWaitList dynlib.Func
	clWaitForEvents             dynlib.Func
	clGetEventProfilingInfo     dynlib.Func
	clReleaseEvent              dynlib.Func
	clCreateProgramWithSource   dynlib.Func
	clCreateProgramWithBinary   dynlib.Func
	clBuildProgram              dynlib.Func
	clGetProgramBuildInfo       dynlib.Func
	clGetProgramInfo            dynlib.Func
	clReleaseProgram            dynlib.Func
	clCreateKernel              dynlib.Func
	clGetKernelWorkGroupInfo    dynlib.Func
	clSetKernelArg              dynlib.Func
	clEnqueueNDRangeKernel      dynlib.Func
	clReleaseKernel             dynlib.Func
}

const libraryVariable = "SINTER_OPENCL_LIBRARY"

func loadAPI() (*api, error) {
	candidates := []string{"libOpenCL.so.1", "libOpenCL.so"}
	advice := "install an ICD loader (ocl-icd-libopencl1 on Debian) and the device's driver, or set " + libraryVariable
	if path := os.Getenv(libraryVariable); path != "" {
		candidates, advice = []string{path}, "correct or unset "+libraryVariable
	}
	library, err := dynlib.Open(candidates...)
	if errors.Is(err, dynlib.ErrUnsupported) {
		return nil, err
	}
	if err != nil {
		return nil, fmt.Errorf("no OpenCL library (%w): %s", err, advice)
	}
	cl := &api{
		clGetPlatformIDs:            library.Func("clGetPlatformIDs"),
		clGetPlatformInfo:           library.Func("clGetPlatformInfo"),
		clGetDeviceIDs:              library.Func("clGetDeviceIDs"),
		clGetDeviceInfo:             library.Func("clGetDeviceInfo"),
		clCreateContext:             library.Func("clCreateContext"),
		clReleaseContext:            library.Func("clReleaseContext"),
		clCreateCommandQueue:        library.Func("clCreateCommandQueue"),
		clReleaseCommandQueue:       library.Func("clReleaseCommandQueue"),
		clFlush:                     library.Func("clFlush"),
		clFinish:                    library.Func("clFinish"),
		clCreateBuffer:              library.Func("clCreateBuffer"),
		clReleaseMemObject:          library.Func("clReleaseMemObject"),
		clEnqueueMigrateMemObjects:  library.Func("clEnqueueMigrateMemObjects"),
		clEnqueueMapBuffer:          library.Func("clEnqueueMapBuffer"),
		clEnqueueUnmapMemObject:     library.Func("clEnqueueUnmapMemObject"),
		clEnqueueWriteBuffer:        library.Func("clEnqueueWriteBuffer"),
		clEnqueueReadBuffer:         library.Func("clEnqueueReadBuffer"),
		clEnqueueCopyBuffer:         library.Func("clEnqueueCopyBuffer"),
		clEnqueueFillBuffer:         library.Func("clEnqueueFillBuffer"),
		clEnqueueMarkerWithWaitList: library.Func("clEnqueueMarkerWithWaitList"),
		clWaitForEvents:             library.Func("clWaitForEvents"),
		clGetEventProfilingInfo:     library.Func("clGetEventProfilingInfo"),
		clReleaseEvent:              library.Func("clReleaseEvent"),
		clCreateProgramWithSource:   library.Func("clCreateProgramWithSource"),
		clCreateProgramWithBinary:   library.Func("clCreateProgramWithBinary"),
		clBuildProgram:              library.Func("clBuildProgram"),
		clGetProgramBuildInfo:       library.Func("clGetProgramBuildInfo"),
		clGetProgramInfo:            library.Func("clGetProgramInfo"),
		clReleaseProgram:            library.Func("clReleaseProgram"),
		clCreateKernel:              library.Func("clCreateKernel"),
		clGetKernelWorkGroupInfo:    library.Func("clGetKernelWorkGroupInfo"),
		clSetKernelArg:              library.Func("clSetKernelArg"),
		clEnqueueNDRangeKernel:      library.Func("clEnqueueNDRangeKernel"),
		clReleaseKernel:             library.Func("clReleaseKernel"),
	}
	if err := library.Missing(); err != nil {
		return nil, fmt.Errorf("no library for OpenCL 1.2 or later (%w): %s", err, advice)
	}
	return cl, nil
}

// call is for the functions that return a status.
//
//go:uintptrescapes
func call(f dynlib.Func, args ...uintptr) error {
	return check(f, int32(f.Call(args...)))
}

// create is for those that return an object. It adds their last argument, which receives the status.
//
//go:uintptrescapes
func create(f dynlib.Func, args ...uintptr) (uintptr, error) {
	status := new(int32)
	object := callWithLast(f, args, uintptr(unsafe.Pointer(status)))
	if err := check(f, *status); err != nil {
		return 0, err
	}
	return object, nil
}

//go:uintptrescapes
func callWithLast(f dynlib.Func, args []uintptr, last uintptr) uintptr {
	return f.Call(append(args, last)...)
}
