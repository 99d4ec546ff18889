package gpu

import (
	"time"

	"github.com/sinter-go/sinter/internal/runtime/launch"
	"github.com/sinter-go/sinter/internal/runtime/record"
)

// A TimingDriver can time its queue without holding it up, if it was opened while profiling was on.
type TimingDriver interface {
	Driver
	// Time calls enqueue, which makes one launch, Upload or Download. If either fails, nothing is timed.
	Time(enqueue func() error) error
	// Times comes after Wait. It returns the intervals since its last call, from any one origin.
	Times() ([]Interval, error)
}

// An Interval is when the device worked on something.
type Interval struct{ Start, End time.Duration }

// timing is the work that a profile is yet to hear of.
type timing struct {
	// Track is nil unless profiling is on.
	Track  *record.Track
	timed  []record.Work
	queued []record.Time
}

// launch enqueues a kernel.
func (c *Call) launch(l *launch.Launch, s shape, words []uint64) error {
	k, groups, threads, shared := s.kernel, s.groups, s.threads, int(s.shared)
	if c.Track == nil {
		return k.Launch(groups, threads, shared, words)
	}
	return c.time(record.LaunchOf(c.module, l), func() error { return k.Launch(groups, threads, shared, words) })
}

// A transfer of under leastTimed bytes, such as a call's status, is only counted: timing it would cost more than it takes.
const leastTimed = 1 << 10

// carry enqueues a transfer to or from a part of the staging memory.
func (e *Engine) carry(t transfer, staged []byte) error {
	work := record.Other(record.Download, int64(t.size))
	if t.up {
		work = record.Other(record.Upload, int64(t.size))
	}
	if e.Track != nil && t.size >= leastTimed {
		return e.time(work, func() error { return t.enqueue(e.driver, staged) })
	}
	e.Track.End(work, e.Track.Start())
	return t.enqueue(e.driver, staged)
}

func (t transfer) enqueue(d Driver, staged []byte) error {
	if t.up {
		return d.Upload(t.at, staged)
	}
	return d.Download(staged, t.at)
}

func (e *Engine) time(w record.Work, enqueue func() error) error {
	driver, canTime := e.driver.(TimingDriver)
	if !canTime {
		return enqueue()
	}
	now := record.Now()
	err := driver.Time(enqueue)
	if err == nil {
		e.timed, e.queued = append(e.timed, w), append(e.queued, now)
	}
	return err
}

// recordTimes follows a wait. It puts the device's clock as early on the host's as it can without anything starting before it was enqueued.
func (e *Engine) recordTimes() {
	if len(e.timed) == 0 {
		return
	}
	timed, queued := e.timed, e.queued
	e.timed, e.queued = timed[:0], queued[:0]
	intervals, err := e.driver.(TimingDriver).Times()
	must(err)
	origin := queued[0] - record.Time(intervals[0].Start)
	for i, in := range intervals {
		origin = max(origin, queued[i]-record.Time(in.Start))
	}
	for i, in := range intervals {
		e.Track.Add(timed[i], origin+record.Time(in.Start), origin+record.Time(max(in.Start, in.End)))
	}
}
