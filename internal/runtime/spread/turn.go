package spread

// This file lets one call at a time use the group.

// enter waits for the call's turn, and reports whether it may go on.
func (c *Call) enter() bool {
	if !c.hasTurn && c.err == nil {
		select {
		case c.turn <- struct{}{}:
			c.takeTurn()
		default:
			c.waitForTurn()
		}
	}
	return c.err == nil
}

func (c *Call) waitForTurn() {
	select {
	case c.turn <- struct{}{}:
		c.takeTurn()
	case <-c.stopped:
		c.err = c.cancellation()
	}
}

func (c *Call) takeTurn() {
	if c.hasTurn = true; c.world == nil {
		// Each turn has its own number, because stamps and versions must not come back.
		c.calls++
		c.number = c.calls
	}
	if c.abandoned.Swap(false) {
		c.untrack(c.directory.find(func(s state) bool { return s.origin.owner != nil && s.origin.owner.ended.Load() }))
	}
}

func (c *Call) leave() {
	if c.hasTurn {
		c.hasTurn = false
		c.nextEpoch()
		<-c.turn
	}
}
