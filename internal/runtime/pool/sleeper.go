package pool

import (
	"sync/atomic"
	"time"
)

const (
	// spinTime covers the serial code between launches, and is a few times the cost of a wake-up.
	spinTime = 200 * time.Microsecond
	// spinsPerClockRead keeps the clock out of short waits.
	spinsPerClockRead = 256
)

// A sleeper is one goroutine's way to wait: it spins, then parks until woken.
type sleeper struct {
	parked atomic.Bool
	alarm  chan struct{}
}

// await returns once ready does. Whoever makes it true must then call wake.
func (s *sleeper) await(ready func() bool) {
	for !spin(ready) {
		s.parked.Store(true)
		if ready() && s.parked.CompareAndSwap(true, false) {
			return
		}
		<-s.alarm
	}
}

func spin(ready func() bool) bool {
	var start time.Time
	for {
		for range spinsPerClockRead {
			if ready() {
				return true
			}
			pause()
		}
		if start.IsZero() {
			start = time.Now()
		} else if time.Since(start) > spinTime {
			return false
		}
	}
}

func (s *sleeper) wake() {
	if s.parked.Load() && s.parked.CompareAndSwap(true, false) {
		s.alarm <- struct{}{}
	}
}
