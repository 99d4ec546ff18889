package launch

import (
	"fmt"
	"math"
)

// MaxFaultValues is the most values that one fault's message can show.
const MaxFaultValues = 8

// Sites that no module lists.
const (
	SiteStopped     = -1 // the kernel saw Task.Stop
	SiteOutOfMemory = -2 // a GPU kernel's array has too little room; the values are its bytes, its number and its site
)

// A Fault is a failed check. Kernels record one and return; they never trap.
type Fault struct {
	// Site counts from 1 in the module's table; 0 means that nothing failed.
	Site   int
	Values [MaxFaultValues]uint64
}

// A Site is a place in the user's source where a check can fail, or a loop begins.
type Site struct {
	// Package is empty for the module's own.
	Package, File string
	Line          int
	Format        string
	// Kinds has a letter per value: i (signed), u (unsigned), f (float32), d (float64) or b (bool).
	Kinds string
	// Panic, if set, takes the place of Format. It builds the value of the user's own panic.
	Panic func(values []any) any
}

// Message words the fault as Go words the same panic.
func (s Site) Message(bits []uint64) string { return fmt.Sprintf(s.Format, s.Values(bits)...) }

// Values decodes a fault's values. Integers come as int64 or uint64.
func (s Site) Values(bits []uint64) []any {
	values := make([]any, len(s.Kinds))
	for i, kind := range s.Kinds {
		switch kind {
		case 'i':
			values[i] = int64(bits[i])
		case 'f':
			values[i] = math.Float32frombits(uint32(bits[i]))
		case 'd':
			values[i] = math.Float64frombits(bits[i])
		case 'b':
			values[i] = bits[i] != 0
		default:
			values[i] = bits[i]
		}
	}
	return values
}
