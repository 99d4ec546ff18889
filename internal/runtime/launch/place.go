package launch

// A Place is where in the user's source launches come from, with what sinter tune has chosen for them.
type Place struct {
	// Func is the host function. At is the site in it that leads to the first loop, and Loops are the loops' own.
	Func  string
	At    int
	Loops []int
	// StandsIn is set if it runs only when another launch cannot, as when a fused one finds that its arrays overlap.
	StandsIn bool
	// Single is set if it computes mostly in float32.
	Single bool
	// Unfused has host code decline the launch, for one of each loop.
	Unfused bool
	// Tiles, unless 0, scales the caches for which blocks and tiles are cut.
	Tiles float64
}

// Traffic estimates the bytes that the launch must move: each array once, or twice if it is both read and written,
// but no more than it loads and stores. The launch must have been tested for overlap.
func (l *Launch) Traffic() float64 {
	var flat, flatUpdated, rows, rowsUpdated float64
	for i, v := range l.Views {
		shape, all, updated := &l.Kernel.Views[i], &flat, &flatUpdated
		size := float64(max(v.Hi-v.Lo, 0)) * float64(shape.ElemSize)
		if len(shape.Hops) > 0 {
			all, updated = &rows, &rowsUpdated
		}
		if *all += size; shape.Updated {
			*updated += size
		}
	}
	// A part of a launch has the views of the whole, and its own share of the Bytes.
	bytes := float64(l.Bytes)
	if flat > 0 {
		bytes += flatUpdated * min(1, float64(l.Bytes)/flat)
	}
	if rows > 0 {
		bytes += max(float64(l.Bytes)-flat, 0) * rowsUpdated / rows
	}
	if l.Accessed != Unknown {
		return min(bytes, l.Accessed*l.Points())
	}
	return bytes
}
