package device

import (
	"errors"
	"fmt"
	"os"
	"runtime"

	"github.com/sinter-go/sinter/internal/runtime/cpu"
	"github.com/sinter-go/sinter/internal/runtime/mpi"
	"github.com/sinter-go/sinter/internal/runtime/spread"
)

const mpiPrefix = "mpi+"

// openRanks fails on every rank if it does on one.
func openRanks(member string) (*Device, error) {
	world, err := mpi.Join()
	if err != nil {
		return nil, err
	}
	d, err := openMember(world, member)
	if world.Size > 1 {
		if err != nil {
			err = fmt.Errorf("rank %d: %w", world.Rank, err)
		}
		// A setting that is wrong has been reported for the device's own group.
		meeting, _ := spread.OfRanks(world, new(cpu.Engine), nil)
		err = meeting.Agree(fmt.Sprintf("Open(%q)", mpiPrefix+member), err)
	}
	if err != nil && d != nil {
		return nil, errors.Join(err, d.free())
	}
	return d, err
}

// openMember may return a device with an error.
func openMember(world *mpi.World, member string) (*Device, error) {
	own, err := MemberOf(world, member)
	if err != nil {
		return nil, err
	}
	d, err := openWith(own, openAccelerators)
	if err != nil {
		return nil, err
	}
	if d.name, d.World = mpiPrefix+member, world; world.Size > 1 {
		d.CPU.MaxThreads, d.CPU.Scratch.Sparse = ThreadsOf(world), true
		d.Group, err = spread.OfRanks(world, d.CPU, d.GPUs)
	}
	return d, err
}

// MemberOf names the device that this rank takes. The ranks on a machine take its accelerators, or those that are listed, in turn.
func MemberOf(world *mpi.World, member string) (string, error) {
	if isProcessor(member) {
		return member, nil
	}
	f, indices, err := parse(member)
	if f.name == "" {
		return "", errors.New("no such device; use mpi+cpu, mpi+go, mpi+cuda or mpi+opencl")
	} else if err == nil && indices == nil {
		_, indices, err = parse(f.name + ":all")
	}
	if err != nil {
		return "", err
	}
	return fmt.Sprint(f.name, ":", indices[world.NodeRank%len(indices)]), nil
}

// ThreadsOf returns this rank's share of the cores that it may use, unless the user has said how many to take.
func ThreadsOf(world *mpi.World) int {
	if os.Getenv("GOMAXPROCS") != "" {
		return runtime.GOMAXPROCS(0)
	}
	return max(runtime.GOMAXPROCS(0)/world.Sharers, 1)
}
