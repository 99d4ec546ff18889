package library

import "sync/atomic"

// scalar keeps the largest loops from being vectorised, which would take the C compiler half a minute more.
// They are made of functions that other loops here run in lanes.
type scalar struct{ Visits int32 }

func (s *scalar) visit() { atomic.AddInt32(&s.Visits, 1) }
