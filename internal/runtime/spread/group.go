// Package spread runs each launch over the members of one device: several accelerators, or the ranks of an MPI job.
//
// A call queues its launches until the host needs them. For each, a plan cuts the box into a part for each member, and
// the kernel's Reach gives the bytes that each part uses. A directory says which members hold the present value of each byte, so the
// difference is what must travel, and the plan is chosen to keep that small. Bytes travel through the host's arrays.
//
// Under MPI every rank keeps the whole directory and makes the same choices, so none has to ask another for anything.
// Addresses differ between ranks: whatever decides a choice or an order must be the same on all, and only caches may depend on them.
package spread

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/sinter-go/sinter/internal/runtime/cpu"
	"github.com/sinter-go/sinter/internal/runtime/gpu"
	"github.com/sinter-go/sinter/internal/runtime/launch"
	"github.com/sinter-go/sinter/internal/runtime/mpi"
)

// The environment variables that tune a group.
const (
	// SharesVariable lists the members' speeds, with commas. The list repeats if it is short.
	SharesVariable = "SINTER_SHARES"
	// SplitVariable is Varied to try every plan in turn, for testing.
	SplitVariable = "SINTER_SPLIT"
	Varied        = "varied"
)

// A Group is the members of a device.
type Group struct {
	*Counters
	// world is nil if all members are in this process. Those that are start at first, and are the engines, or else cpu.
	world   *mpi.World
	first   int
	cpu     *cpu.Engine
	engines []*gpu.Engine
	speeds  []float64
	// only holds the set of each member by itself.
	only     []set
	everyone set
	varied   bool
	// peers is set if the accelerators can address each other, and canCompile reports whether they can have kernels that do.
	peers      bool
	canCompile func() bool
	// opened is the number of the call that opened it under MPI.
	opened uint32
	// alone is this rank by itself, for calls that cannot be matched with those of the others.
	alone *Group
	// partitioned is the kept memory, if this rank lacked some of it after the last call. A group shares it with its alone.
	partitioned *atomic.Pointer[spans]

	keepsLock  sync.Mutex
	keeps      []*Keep
	keepsEnded bool

	// abandoned is set when a call has ended without its turn.
	abandoned atomic.Bool
	// A call puts a token in turn while it uses all below. It takes that out while Go code runs, which may make calls of its own.
	turn      chan struct{}
	directory directory
	sites     map[siteKey]*site
	// plannedSpans is the size of the sites' plans. A site's history counts only within one era.
	plannedSpans  int
	era           uint64
	calls         uint32
	executed      uint64
	kernelDigests map[*launch.Kernel]uint64
}

// Counters are a group's running totals.
type Counters struct {
	// Between counts the bytes that have moved between members, and Unsplit the launches with much to do that were not shared out.
	Between, Unsplit atomic.Int64
}

func newGroup(size int, engines []*gpu.Engine) *Group {
	g := &Group{
		Counters: new(Counters), engines: engines, speeds: slices.Repeat([]float64{1}, size), partitioned: new(atomic.Pointer[spans]),
		turn: make(chan struct{}, 1), sites: map[siteKey]*site{}, kernelDigests: map[*launch.Kernel]uint64{},
	}
	for m := range size {
		g.only, g.everyone = append(g.only, set("").with(m)), g.everyone.with(m)
	}
	return g
}

// OfEngines joins accelerators in this process.
func OfEngines(engines []*gpu.Engine) (*Group, error) {
	g := newGroup(len(engines), engines)
	g.peers, g.canCompile = gpu.ArePeers(engines), sync.OnceValue(func() bool { return engines[0].CanCompile() == nil })
	return g, g.configure()
}

// OfRanks joins the ranks of a job, which all open a device with one name. This one has an accelerator, or none and
// the processor, unless it has failed to open those. If any rank has, all return the first one's error.
func OfRanks(world *mpi.World, name string, processor *cpu.Engine, engines []*gpu.Engine, failure error) (*Group, error) {
	g := newGroup(world.Size, engines)
	g.world, g.first, g.cpu, g.alone = world, world.Rank, processor, newGroup(1, engines)
	g.alone.cpu, g.alone.Counters, g.alone.partitioned = processor, g.Counters, g.partitioned
	failure = cmp.Or(failure, g.configure())
	c := g.Begin(context.Background(), fmt.Sprintf("Open(%q)", name), nil, new(uint32))
	if g.opened = c.met; failure != nil {
		failure = fmt.Errorf("rank %d: %w", world.Rank, failure)
		c.Fails([]byte(failure.Error()))
	}
	if err := c.End(); err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "sinter: "))
	}
	return g, failure
}

// configure sets the speeds of the members in this process. They are not measured, because a sum would then differ between runs.
func (g *Group) configure() error {
	for i, e := range g.engines {
		g.speeds[g.first+i] = float64(e.Info().Units)
	}
	if text := os.Getenv(SharesVariable); text != "" {
		shares := strings.Split(text, ",")
		for m := range max(g.Size(), len(shares)) {
			share, err := strconv.ParseUint(strings.TrimSpace(shares[m%len(shares)]), 10, 20)
			if err != nil || share == 0 {
				return fmt.Errorf("%s=%s is not a list of positive whole numbers, such as 2,1", SharesVariable, text)
			} else if m < g.Size() {
				g.speeds[m] = float64(share)
			}
		}
	}
	mode := os.Getenv(SplitVariable)
	if g.varied = mode == Varied; mode != "" && !g.varied {
		return fmt.Errorf("%s=%s is not %s", SplitVariable, mode, Varied)
	}
	return nil
}

// Size counts the members.
func (g *Group) Size() int { return len(g.speeds) }

// HasRanks reports whether they are those of an MPI job.
func (g *Group) HasRanks() bool { return g.world != nil }

// hasDevices reports whether the members have memory apart from the host's.
func (g *Group) hasDevices() bool { return len(g.engines) > 0 }

// A set has a bit for each member. It is a string so that states can be compared.
type set string

func (s set) has(m int) bool { return m/8 < len(s) && s[m/8]>>(m%8)&1 != 0 }

func (s set) with(m int) set {
	var few [16]byte
	bits := append(few[:0], s...)
	for len(bits) <= m/8 {
		bits = append(bits, 0)
	}
	bits[m/8] |= 1 << (m % 8)
	return set(bits)
}

func (s set) members() (all []int) {
	for m := range 8 * len(s) {
		if s.has(m) {
			all = append(all, m)
		}
	}
	return all
}
