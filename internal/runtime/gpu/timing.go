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
	if c.Track != nil {
		return c.time(record.LaunchOf(c.module, l), s.launcher(words))
	}
	return s.launcher(words)()
}

func (s shape) launcher(words []uint64) func() error {
	return func() error { return s.kernel.Launch(s.groups, s.threads, int(s.shared), words) }
}

// carry enqueues a transfer to or from a part of the staging memory.
func (e *Engine) carry(t transfer, staged []byte) error {
	switch {
	case e.Track != nil && t.up:
		return e.time(record.Other(record.Upload, int64(t.size)), func() error { return e.driver.Upload(t.at, staged) })
	case e.Track != nil:
		return e.time(record.Other(record.Download, int64(t.size)), func() error { return e.driver.Download(staged, t.at) })
	case t.up:
		return e.driver.Upload(t.at, staged)
	}
	return e.driver.Download(staged, t.at)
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
