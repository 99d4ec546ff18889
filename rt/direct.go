package rt

import "unsafe"

// handedBack is the words in which a loop that runs as one launch leaves the host its variables.
type handedBack [256]uint64

// Handback returns that array.
func (c *Call) Handback() unsafe.Pointer {
	if c.handedBack == nil {
		c.handedBack = new(handedBack)
	}
	return unsafe.Pointer(c.handedBack)
}

// suitsOneTeam reports whether a loop that could run as one launch should. A large one is better off with
// the whole device for each of its par loops, unless the other instances fill that.
func (c *Call) suitsOneTeam(l *Launch) bool {
	const smallBytes = 1 << 20
	return c.remote != nil && (l.Bytes <= smallBytes || 2*c.device.Instances > c.device.GPUs[0].Info().Units)
}
