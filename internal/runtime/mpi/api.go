//go:build linux && (amd64 || arm64) && !sinter_nodrivers

package mpi

import (
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/dynlib"
)

// MPI_SUCCESS keeps its name from mpi.h, as the functions do. A test checks them against each implementation's.
const MPI_SUCCESS = 0

// An api holds the functions of one library, none newer than MPI 3.0. An error in any ends the job, as is MPI's default.
type api struct {
	abi
	MPI_Init_thread dynlib.Func
	MPI_Comm_rank   dynlib.Func
	MPI_Comm_size   dynlib.Func
	MPI_Isend       dynlib.Func
	MPI_Irecv       dynlib.Func
	MPI_Iallgather  dynlib.Func
	MPI_Test        dynlib.Func
	MPI_Iprobe      dynlib.Func
	MPI_Finalize    dynlib.Func
	MPI_Abort       dynlib.Func
}

// An abi is what differs between implementations. A handle is an int in MPICH and a pointer elsewhere; a word holds either.
type abi struct {
	name                     string
	world, bytes, noStatus   uintptr
	anySource, threadsFunnel int
}

var (
	mpichABI    = abi{name: mpich, world: 0x44000000, bytes: 0x4c00010d, noStatus: 1, anySource: -2, threadsFunnel: 1}
	standardABI = abi{name: "standard ABI", world: 0x101, bytes: 0x247, anySource: -1, threadsFunnel: 1024}
)

// abiOf asks the library, since its file's name says little.
func abiOf(library *dynlib.Library) abi {
	if library.Symbol("MPI_Abi_get_version") != 0 {
		// Outside the standard ABI, a library that has this function answers -1.
		var major, minor int32
		if library.Func("MPI_Abi_get_version").Call(uintptr(unsafe.Pointer(&major)), uintptr(unsafe.Pointer(&minor))); major > 0 {
			return standardABI
		}
	}
	if world := library.Symbol("ompi_mpi_comm_world"); world != 0 {
		return abi{name: openMPI, world: world, bytes: library.Symbol("ompi_mpi_byte"), anySource: -1, threadsFunnel: 1}
	}
	return mpichABI
}

func bind(library *dynlib.Library) (*api, error) {
	m := &api{
		abi:             abiOf(library),
		MPI_Init_thread: library.Func("MPI_Init_thread"),
		MPI_Comm_rank:   library.Func("MPI_Comm_rank"),
		MPI_Comm_size:   library.Func("MPI_Comm_size"),
		MPI_Isend:       library.Func("MPI_Isend"),
		MPI_Irecv:       library.Func("MPI_Irecv"),
		MPI_Iallgather:  library.Func("MPI_Iallgather"),
		MPI_Test:        library.Func("MPI_Test"),
		MPI_Iprobe:      library.Func("MPI_Iprobe"),
		MPI_Finalize:    library.Func("MPI_Finalize"),
		MPI_Abort:       library.Func("MPI_Abort"),
	}
	return m, library.Missing()
}

// init reports whether the library has started.
func (m *api) init(rank, size *int32) bool {
	if int32(m.MPI_Init_thread.Call(0, 0, uintptr(m.threadsFunnel), uintptr(unsafe.Pointer(new(int32))))) != MPI_SUCCESS {
		return false
	}
	m.MPI_Comm_rank.Call(m.world, uintptr(unsafe.Pointer(rank)))
	m.MPI_Comm_size.Call(m.world, uintptr(unsafe.Pointer(size)))
	return true
}

// The tags.
const (
	dataTag = iota
	noticeTag
)

// A request holds the library's handle of a message or a collective on its way.
type request struct {
	handle uintptr
	done   int32
	// data is kept alive for the library. Go does not move it, since it is on the heap or in the mailbox.
	data []byte
}

// address is a plain number, because the handle's size differs between implementations.
// Every request is on the heap, as it is passed to C in isDone or outlives the function that makes it.
func (r *request) address() uintptr { return uintptr(unsafe.Pointer(&r.handle)) }

func (m *api) transfer(data []byte, peer, tag int, incoming bool) *request {
	r := &request{data: data}
	if incoming {
		m.MPI_Irecv.Call(uintptr(unsafe.Pointer(&r.data[0])), uintptr(len(data)), m.bytes, uintptr(peer), uintptr(tag), m.world, r.address())
	} else {
		m.MPI_Isend.Call(uintptr(unsafe.Pointer(&r.data[0])), uintptr(len(data)), m.bytes, uintptr(peer), uintptr(tag), m.world, r.address())
	}
	return r
}

// gather starts to fill all records but the last with each rank's last.
func (m *api) gather(records []Record) *request {
	const size = unsafe.Sizeof(Record{})
	r := new(request)
	m.MPI_Iallgather.Call(uintptr(unsafe.Pointer(&records[len(records)-1])), size, m.bytes, uintptr(unsafe.Pointer(&records[0])), size, m.bytes, m.world, r.address())
	return r
}

func (m *api) isDone(r *request) bool {
	m.MPI_Test.Call(r.address(), uintptr(unsafe.Pointer(&r.done)), m.noStatus)
	return r.done != 0
}

func (m *api) hasNotice() bool {
	var found int32
	m.MPI_Iprobe.Call(uintptr(m.anySource), uintptr(noticeTag), m.world, uintptr(unsafe.Pointer(&found)), m.noStatus)
	return found != 0
}

func (m *api) finalise() { m.MPI_Finalize.Call() }

func (m *api) abort(status int) { m.MPI_Abort.Call(m.world, uintptr(status)) }
