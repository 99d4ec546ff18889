package ensemble

import (
	"cmp"
	"context"
	"runtime"

	"github.com/sinter-go/sinter/internal/runtime/device"
	"github.com/sinter-go/sinter/internal/runtime/hub"
)

// usualTogether is enough instances for two teams on each multiprocessor of a large GPU.
const usualTogether = 256

// places says when the next instance may start.
type places struct {
	device.Instance
	device *device.Device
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

func share(ctx context.Context, d *device.Device, instances, parallel int) (p *places, err error) {
	cores := runtime.GOMAXPROCS(0)
	p = &places{device: d}
	p.Device, p.Together = d.Name(), max(min(instances, cmp.Or(parallel, map[bool]int{true: cores, false: usualTogether}[len(d.GPUs) == 0])), 1)
	if p.Threads = max(cores/p.Together, 1); len(d.GPUs) == 0 {
		p.taken = make(chan struct{}, p.Together)
		return p, nil
	}
	if p.hub, err = hub.New(d.GPUs[0], instances, p.Together); err != nil {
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
	if s.Together = p.Together; p.hub == nil {
		return nil
	}
	select {
	case err = <-p.served:
	case <-ctx.Done():
	}
	gpu := p.device.GPUs[0]
	s.Stats = &Stats{Launches: p.hub.Launches.Load(), Batched: p.hub.Batched.Load(), BytesIn: gpu.BytesIn.Load(), BytesOut: gpu.BytesOut.Load()}
	if ctx.Err() != nil {
		return nil
	}
	return err
}
