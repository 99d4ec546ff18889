package gpu

import "sync/atomic"

// A kernel ends early once its call's number is in its stop word. There are fewer words than numbers, so calls take turns.

// Stop makes the call's kernels end early. Any goroutine may call it at any time.
func (c *Call) Stop() {
	c.stopLock.Lock()
	defer c.stopLock.Unlock()
	c.stopped = true
	c.publishStop()
}

func (c *Call) stopOwner() **Call { return &c.stopOwners[c.number%StopWords] }

func (c *Call) publishStop() {
	if c.stopped && c.stops != nil && *c.stopOwner() == c {
		atomic.StoreUint32(&c.stops[c.number%StopWords], c.number)
	}
}

// claimStopWord comes before a launch. It lets the kernels of the word's last owner finish first.
func (c *Call) claimStopWord() {
	c.stopLock.Lock()
	owner := *c.stopOwner()
	if c.stopLock.Unlock(); owner == c {
		return
	}
	if owner != nil {
		c.transfer.wait()
	}
	c.stopLock.Lock()
	defer c.stopLock.Unlock()
	*c.stopOwner() = c
	c.publishStop()
}

func (c *Call) yieldStopWord() {
	c.stopLock.Lock()
	defer c.stopLock.Unlock()
	if *c.stopOwner() == c {
		*c.stopOwner() = nil
	}
}
