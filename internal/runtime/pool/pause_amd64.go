package pool

// pause lends the core to its sibling thread for a moment.
func pause()
