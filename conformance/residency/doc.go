// Package residency holds programs whose tests count what a GPU moves and how often the host waits for it,
// and see how it fails. They share a few loops, because each distinct kernel takes time to compile.
package residency

//go:generate go tool sinter gen
