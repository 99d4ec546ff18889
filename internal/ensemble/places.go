package ensemble

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"strings"

	"github.com/sinter-go/sinter/internal/runtime/device"
	"github.com/sinter-go/sinter/internal/runtime/gpu"
	"github.com/sinter-go/sinter/internal/runtime/hub"
)

// usualTogether is enough instances for two teams on each multiprocessor of a large GPU.
const usualTogether = 256

// places says when the next instance may start.
type places struct {
	device.Instance
	engine *gpu.Engine
	// On the processor, taken holds a token for each that runs. On an accelerator the hub decides.
	taken  chan struct{}
	hub    *hub.Hub
	served chan error
}

// A place is one instance's.
type place struct {
	device.Instance
	line  hub.Line
	leave func()
}

// share returns the places on an accelerator, or without one on the processor.
func share(ctx context.Context, d *device.Device, engine *gpu.Engine, instances, parallel int) (p *places, err error) {
	cores := min(runtime.GOMAXPROCS(0), cmp.Or(d.CPU.MaxThreads, math.MaxInt))
	p = &places{Instance: device.Instance{InstructionSet: d.CPU.InstructionSet}, engine: engine}
	p.Device, p.Together = strings.ReplaceAll(d.Member(), " ", ""), max(min(instances, cmp.Or(parallel, map[bool]int{true: cores, false: usualTogether}[engine == nil])), 1)
	if p.Threads = max(cores/p.Together, 1); engine == nil {
		p.taken = make(chan struct{}, p.Together)
		return p, nil
	}
	if p.hub, err = hub.New(engine, instances, p.Together); err != nil {
		return nil, err
	}
	p.served = make(chan error, 1)
	go func() { p.served <- p.hub.Serve(ctx) }()
	return p, nil
}

// take reports false if no more instances are to start.
func (p *places) take(ctx context.Context) (at place, ok bool) {
	at = place{Instance: p.Instance, leave: func() {}}
	var lines <-chan hub.Line
	if p.hub != nil {
		lines = p.hub.Places()
	}
	select {
	case p.taken <- struct{}{}:
		at.leave, ok = func() { <-p.taken }, true
	case at.line, ok = <-lines:
	case <-ctx.Done():
	}
	return at, ok && ctx.Err() == nil
}

// end adds the device's figures to the summary. It does not wait for a device that was interrupted.
func (p *places) end(ctx context.Context, s *Summary) (err error) {
	if s.Together += p.Together; p.hub == nil {
		return nil
	}
	select {
	case err = <-p.served:
	case <-ctx.Done():
	}
	s.add(&Stats{Launches: p.hub.Launches.Load(), Batched: p.hub.Batched.Load(), BytesIn: p.engine.BytesIn.Load(), BytesOut: p.engine.BytesOut.Load()})
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// enginesOf returns one for each member in this process, which is nil for the processor.
func enginesOf(d *device.Device) []*gpu.Engine {
	if len(d.GPUs) == 0 {
		return []*gpu.Engine{nil}
	}
	return d.GPUs
}

// deal gives the instances to members in turn, so that each has some from every part of a sweep.
func deal(todo []Result, members int) [][]Result {
	hands := make([][]Result, members)
	for i, r := range todo {
		hands[i%members] = append(hands[i%members], r)
	}
	return hands
}
