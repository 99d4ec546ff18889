package cuda

import (
	"cmp"
	"fmt"
	"math"
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/dynlib"
	"github.com/sinter-go/sinter/internal/runtime/gpu"
)

const maxWords = 96

// parameters is where a launch lays out its arguments, which CUDA copies before it returns.
// CUDA takes their sizes from the kernel, so it must find room for the most words that one can have.
type parameters struct {
	words     [maxWords]uint64
	addresses [2]unsafe.Pointer
}

type kernel struct {
	driver     *driver
	function   uintptr
	maxThreads int32
	// sharedLimit is the dynamic shared memory that the function may use without opting in to more.
	sharedLimit int32
}

func (d *driver) kernelOf(module uintptr) (*kernel, error) {
	cu, k := d.cu, &kernel{driver: d}
	err := cu.call(cu.cuModuleGetFunction, uintptr(unsafe.Pointer(&k.function)), module, uintptr(unsafe.Pointer(dynlib.CString(gpu.EntryPoint))))
	if err != nil {
		return nil, err
	}
	return k, cmp.Or(
		cu.call(cu.cuFuncGetAttribute, uintptr(unsafe.Pointer(&k.maxThreads)), CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, k.function),
		cu.call(cu.cuFuncGetAttribute, uintptr(unsafe.Pointer(&k.sharedLimit)), CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, k.function))
}

func (k *kernel) MaxThreads() int { return int(k.maxThreads) }

func (k *kernel) Launch(groups, threads, sharedBytes int, words []uint64) error {
	d, cu := k.driver, k.driver.cu
	// CUDA would see only the low 32 bits of each.
	if groups < 1 || groups > math.MaxInt32 || threads < 1 || threads > k.MaxThreads() ||
		sharedBytes < 0 || sharedBytes > d.info.SharedBytes || len(words) == 0 || len(words) > maxWords {
		return fmt.Errorf("cannot launch %d groups of %d threads with %d shared bytes and %d words", groups, threads, sharedBytes, len(words))
	}
	if sharedBytes > int(k.sharedLimit) {
		if err := cu.call(cu.cuFuncSetAttribute, k.function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, uintptr(sharedBytes)); err != nil {
			return err
		}
		k.sharedLimit = int32(sharedBytes)
	}
	p := &d.parameters
	copy(p.words[:], words)
	p.addresses = [...]unsafe.Pointer{unsafe.Pointer(&p.words), unsafe.Pointer(&d.stopsOnDevice)}
	return cu.call(cu.cuLaunchKernel, k.function, uintptr(groups), 1, 1, uintptr(threads), 1, 1,
		uintptr(sharedBytes), d.stream, uintptr(unsafe.Pointer(&p.addresses[0])), 0)
}
