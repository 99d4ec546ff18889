package cuda

import (
	"cmp"
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/gpu"
)

// peering is what a driver needs to work with others. It is made by the first Meet.
type peering struct {
	// pulls is the stream of the copies from other devices. mark is recorded on the driver's own, and pulled on that.
	pulls, mark, pulled uintptr
	// awaited holds the drivers whose marks the copies since the last Join have waited for.
	awaited map[*driver]bool
}

var _ gpu.PeerDriver = (*driver)(nil)

func (d *driver) Meet(peer gpu.Driver) (bool, error) {
	cu, other := d.cu, peer.(*driver)
	if other.context != d.context {
		var can int32
		if err := cu.call(cu.cuDeviceCanAccessPeer, uintptr(unsafe.Pointer(&can)), uintptr(d.device), uintptr(other.device)); err != nil || can == 0 {
			return false, err
		}
		// The contexts are the whole process's, so another may have asked already. Any other refusal leaves the way through the host.
		if result := int32(cu.cuCtxEnablePeerAccess.Call(other.context, 0)); result != CUDA_SUCCESS && result != CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED {
			return false, nil
		}
	}
	if d.pulls != 0 {
		return true, nil
	}
	d.awaited = map[*driver]bool{}
	err := cmp.Or(
		cu.call(cu.cuStreamCreate, uintptr(unsafe.Pointer(&d.pulls)), CU_STREAM_NON_BLOCKING),
		cu.call(cu.cuEventCreate, uintptr(unsafe.Pointer(&d.mark)), CU_EVENT_DISABLE_TIMING),
		cu.call(cu.cuEventCreate, uintptr(unsafe.Pointer(&d.pulled)), CU_EVENT_DISABLE_TIMING))
	return err == nil, err
}

func (d *driver) Mark() error { return d.cu.call(d.cu.cuEventRecord, d.mark, d.stream) }

func (d *driver) Follow(other gpu.Driver) error {
	return d.cu.call(d.cu.cuStreamWaitEvent, d.stream, other.(*driver).mark, 0)
}

func (d *driver) Pull(to, from gpu.Address, size uint64, peer gpu.Driver) error {
	cu, other := d.cu, peer.(*driver)
	for _, marked := range []*driver{d, other} {
		if d.awaited[marked] {
			continue
		} else if err := cu.call(cu.cuStreamWaitEvent, d.pulls, marked.mark, 0); err != nil {
			return err
		}
		d.awaited[marked] = true
	}
	if other.context == d.context {
		return cu.call(cu.cuMemcpyDtoDAsync, uintptr(to), uintptr(from), uintptr(size), d.pulls)
	}
	return cu.call(cu.cuMemcpyPeerAsync, uintptr(to), d.context, uintptr(from), other.context, uintptr(size), d.pulls)
}

func (d *driver) Join() error {
	clear(d.awaited)
	return cmp.Or(d.cu.call(d.cu.cuEventRecord, d.pulled, d.pulls), d.cu.call(d.cu.cuStreamWaitEvent, d.stream, d.pulled, 0))
}
