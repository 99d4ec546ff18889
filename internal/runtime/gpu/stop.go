package gpu

import "sync/atomic"

// A kernel ends early once its call's number is in the stop word. One word is enough,
// because the queue never holds the kernels of two calls.

// Stop makes the call's kernels end early, and the call stop waiting for others. Any goroutine may call it at any time.
func (c *Call) Stop() {
	c.stopLock.Lock()
	defer c.stopLock.Unlock()
	if !c.isStopped() {
		close(c.stopped)
	}
	c.publishStop()
}

func (c *Call) isStopped() bool {
	select {
	case <-c.stopped:
		return true
	default:
		return false
	}
}

func (c *Call) publishStop() {
	if c.stopWord != nil && c.stopOwner == c.number && c.isStopped() {
		atomic.StoreUint32(c.stopWord, c.number)
	}
}

// claimStopWord comes before a launch.
func (c *Call) claimStopWord() {
	c.stopLock.Lock()
	defer c.stopLock.Unlock()
	c.stopOwner = c.number
	c.publishStop()
}
