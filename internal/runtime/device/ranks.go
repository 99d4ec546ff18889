package device

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime"

	"github.com/sinter-go/sinter/internal/runtime/mpi"
	"github.com/sinter-go/sinter/internal/runtime/record"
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
		own := cmp.Or(d, new(Device))
		own.Group, err = spread.OfRanks(world, mpiPrefix+member, own.CPU, own.GPUs, err)
	}
	if err != nil && d != nil {
		return nil, errors.Join(err, d.free())
	} else if err == nil {
		world.StartRecording()
	}
	return d, err
}

func openMember(world *mpi.World, member string) (*Device, error) {
	own, err := memberOf(world, member)
	if err != nil {
		return nil, err
	}
	d, err := openWith(own, openAccelerators)
	if err != nil {
		return nil, err
	}
	if d.Track, err = record.Open(mpiPrefix + member); err != nil {
		return d, err
	}
	d.Track.SetRank(world.Rank, world.Size)
	if d.name, d.World = mpiPrefix+member, world; world.Size > 1 {
		d.CPU.MaxThreads, d.CPU.Scratch.Sparse = threadsOf(world), true
		d.CPU.ShareCache(world.NodeSize)
	}
	return d, nil
}

// memberOf names the device that this rank takes. The ranks on a machine take its accelerators, or those that are listed, in turn.
func memberOf(world *mpi.World, member string) (string, error) {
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

// threadsOf returns this rank's share of the cores that it may use, unless the user has said how many to take.
func threadsOf(world *mpi.World) int {
	if os.Getenv("GOMAXPROCS") != "" {
		return runtime.GOMAXPROCS(0)
	}
	return max(runtime.GOMAXPROCS(0)/world.Sharers, 1)
}
