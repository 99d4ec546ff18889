package conflict

import "unsafe"

// goldenRatio spreads the bits of what it multiplies.
const goldenRatio = 0x9e3779b97f4a7c15

// Through returns the route of a pointer that was loaded from holder, which was reached by route.
func Through(route uint64, holder unsafe.Pointer) uint64 {
	return (route ^ route>>32 ^ uint64(addressOf(holder))) * goldenRatio
}

// escape is always nil, which the Go compiler cannot know.
var escape func(unsafe.Pointer)

// addressOf makes what p points to escape to the heap, where it does not move as a stack does.
func addressOf(p unsafe.Pointer) uintptr {
	if escape != nil {
		escape(p)
	}
	return uintptr(p)
}
