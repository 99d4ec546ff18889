package gpu

import "github.com/sinter-go/sinter/internal/runtime/launch"

// Nothing can interrupt a wait inside a driver, so a call enters the driver only when no other call's kernels are queued.
// It is then held up there only by its own, which Stop ends. All other waiting is done here, where Stop ends it too.

// use runs work with the device to itself. If the call is stopped while it waits for that, it finds a fault instead.
func (c *Call) use(work func()) error {
	taken, err := c.take(true)
	if !taken {
		return nil
	}
	defer c.unlock()
	if err != nil {
		return err
	}
	return c.enter(work)
}

// look is use for work that leaves the driver alone.
func (c *Call) look(work func()) {
	if taken, _ := c.take(false); taken {
		defer c.unlock()
		work()
	}
}

func (c *Call) unlock() {
	c.tied = c.partlyKept
	c.lock.Unlock()
}

func (c *Call) isBehindAnother() bool { return c.launcher != 0 && c.launcher != c.number }

// take locks the engine unless the call gives up, and for the driver's sake lets other calls' kernels finish.
func (c *Call) take(forDriver bool) (taken bool, err error) {
	if !c.gaveUp.Load() && c.lock.TryLock() {
		if !forDriver || !c.isBehindAnother() {
			return true, nil
		}
		c.lock.Unlock()
	}
	if !c.gaveUp.Load() {
		stopped, granted := c.stopped, make(chan error)
		if c.tied {
			stopped = nil
		}
		go c.standInLine(forDriver, granted, stopped)
		select {
		case err := <-granted:
			return true, err
		case <-stopped:
			c.gaveUp.Store(true)
		}
	}
	c.fault = &launch.Fault{Site: launch.SiteStopped}
	return false, nil
}

// standInLine hands the call the lock. If the call has given up by then, it clears that away.
func (c *Call) standInLine(forDriver bool, granted chan<- error, stopped <-chan struct{}) {
	var err error
	if c.lock.Lock(); forDriver && c.isBehindAnother() {
		err = c.enter(c.transfer.wait)
	}
	select {
	case granted <- err:
	case <-stopped:
		c.clearAway()
		c.lock.Unlock()
	}
}
