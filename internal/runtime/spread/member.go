package spread

import (
	"slices"
	"sync/atomic"

	"github.com/sinter-go/sinter/internal/runtime/cpu"
	"github.com/sinter-go/sinter/internal/runtime/gpu"
	"github.com/sinter-go/sinter/internal/runtime/launch"
)

// A member runs parts of launches for one call. What goes wrong there goes into the call's trouble, and makes it do nothing more.
type member interface {
	run(l *launch.Launch, memory *gpu.Part, at position)
	// await puts the results of a launch that has been run in its scalars, and settle waits for those that may fail.
	await(l *launch.Launch)
	settle()
	rearranged()
	// fetch starts to bring memory to the host, and fetched waits for that.
	fetch(memory []span, relayed bool)
	fetched()
	// outdate drops the member's copy of memory, and relay replaces it with the host's, which has come from other members.
	outdate(memory []span)
	relay(memory []span)
	// stop may be called by any goroutine.
	stop()
}

// A position is where a part lies in plain Go's order.
type position struct {
	launch uint32
	start  [launch.MaxRank]int
}

func (p position) precedes(q position) bool {
	return p.launch < q.launch || p.launch == q.launch && slices.Compare(p.start[:], q.start[:]) < 0
}

// trouble is what has gone wrong in this process and is yet to be agreed on.
type trouble struct {
	err error
	// fault is the first in plain Go's order. stopped is set if a kernel has ended early.
	fault *launch.Fault
	position
	stopped bool
}

func (t *trouble) exists() bool { return t.err != nil || t.fault != nil || t.stopped }

func (t *trouble) record(fault *launch.Fault, at position) {
	if fault != nil && fault.Site == launch.SiteStopped {
		t.stopped = true
	} else if fault != nil && (t.fault == nil || at.precedes(t.position)) {
		t.fault, t.position = new(*fault), at
	}
}

// A processor works on the host's arrays in place.
type processor struct {
	runner  cpu.Runner
	stopped uint32
	trouble *trouble
	// postponed are the positions of the launches in the runner's queue.
	postponed []position
}

func (p *processor) run(l *launch.Launch, memory *gpu.Part, at position) {
	for _, s := range memory.Zero {
		clear(span{int64(s.Lo), int64(s.Hi)}.bytes())
	}
	p.runner.Launch.Copy(l)
	p.trouble.record(p.runner.Run(), at)
	copy(l.Scalars, p.runner.Launch.Scalars)
	p.runner.Detach()
}

// postpone lets a launch with no results wait for drain, to run tile by tile with its neighbours.
func (p *processor) postpone(l *launch.Launch, at position) {
	if p.runner.Launch.Copy(l); p.runner.Postpone() {
		p.postponed = append(p.postponed, at)
	} else if p.drain(); p.trouble.fault == nil {
		p.run(l, new(gpu.Part), at)
	}
}

func (p *processor) drain() {
	if fault, at := p.runner.DrainAndLocate(); fault != nil {
		p.trouble.record(fault, p.postponed[at])
	}
	p.postponed = p.postponed[:0]
	p.runner.Detach()
}

func (p *processor) rearranged()        { p.runner.Rearranged() }
func (p *processor) stop()              { atomic.StoreUint32(&p.stopped, 1) }
func (*processor) await(*launch.Launch) {}
func (*processor) settle()              {}
func (*processor) fetch([]span, bool)   {}
func (*processor) fetched()             {}
func (*processor) outdate([]span)       {}
func (*processor) relay([]span)         {}

// An accelerator has memory of its own, and runs behind the host.
type accelerator struct {
	*gpu.Call
	trouble *trouble
	// positions are those of the parts since the last settle, by their tags.
	positions []position
}

func (a *accelerator) do(work func() error) {
	if a.trouble.err == nil {
		a.trouble.err = work()
	}
	if fault := a.Fault(); fault != nil && fault.Site == launch.SiteStopped {
		a.trouble.stopped = true
	} else if fault != nil {
		a.trouble.record(fault, a.positions[a.FaultTag()])
	}
}

func (a *accelerator) run(l *launch.Launch, memory *gpu.Part, at position) {
	memory.Tag, a.positions = uint32(len(a.positions)), append(a.positions, at)
	a.do(func() error { return a.RunPart(l, memory) })
}

func (a *accelerator) await(l *launch.Launch) {
	for i, p := range l.Pending[:l.Kernel.Results] {
		if p != nil {
			a.do(func() error { return a.Await(p) })
			l.Scalars[i] = p.Bits
		}
	}
}

func (a *accelerator) settle() {
	a.do(a.Settle)
	a.positions = a.positions[:0]
}

func (a *accelerator) fetch(memory []span, relayed bool) {
	a.do(func() error { return a.Fetch(onHost(memory), relayed) })
}

func (a *accelerator) fetched() { a.do(a.Fetched) }

func (a *accelerator) outdate(memory []span) {
	if len(memory) > 0 {
		a.Outdate(onHost(memory))
	}
}

func (a *accelerator) relay(memory []span) { a.do(func() error { return a.Relay(onHost(memory)) }) }
func (a *accelerator) rearranged()         { a.Rearranged() }
func (a *accelerator) stop()               { a.Stop() }
