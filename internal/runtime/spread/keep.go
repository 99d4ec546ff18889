package spread

import (
	"cmp"
	"context"
	"slices"
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/gpu"
	"github.com/sinter-go/sinter/internal/runtime/launch"
)

// Rows are the parts of one array, in order.
type Rows struct {
	Parts    []gpu.Array
	ElemSize uintptr
	// Pointers is set if the elements hold any.
	Pointers bool
}

// A Keep is arrays that stay spread over the members between calls.
type Keep struct {
	group   *Group
	arrays  []Rows
	memory  spans
	devices []*gpu.Keep
}

func memoryOf(arrays []Rows) spans {
	var all []span
	for _, rows := range arrays {
		for _, part := range rows.Parts {
			all = append(all, spanAt(uintptr(part.Base), part.Bytes))
		}
	}
	return normal(all)
}

// do runs work as a call of its own, in which every rank takes part.
func (g *Group) do(name string, work func(*Call)) error {
	c := g.Begin(context.Background(), name, nil, new(uint32))
	if c.enter() {
		work(c)
	}
	return c.End()
}

// Keep deals arrays out in blocks. Launches move them to where they are needed, and there they stay.
func (g *Group) Keep(arrays []Rows) (*Keep, error) {
	k := &Keep{group: g, arrays: arrays, memory: memoryOf(arrays)}
	return k, g.do("Keep", func(c *Call) {
		var parts []gpu.Array
		for _, rows := range arrays {
			parts = append(parts, rows.Parts...)
		}
		for i, e := range g.engines {
			c.accelerators[i].do(func() error {
				kept, err := e.KeepLazily(parts)
				k.devices = append(k.devices, kept)
				return err
			})
		}
		g.keepsLock.Lock()
		if !g.keepsEnded {
			g.keeps = append(g.keeps, k)
		}
		g.keepsLock.Unlock()
		c.deal(k)
	})
}

// deal gives each accelerator its block of what the members do not have yet. Elements with pointers wait for a launch to say where those lie.
func (c *Call) deal(k *Keep) {
	if !c.hasDevices() || len(c.keptMemory()) == 0 {
		return
	}
	blocks := make([][]gpu.Array, len(c.members))
	for _, rows := range k.arrays {
		if rows.Pointers {
			continue
		}
		a := &array{shape: &byteShape}
		for _, part := range rows.Parts {
			a.add(0, part.Base, part.Bytes)
		}
		a.finish()
		if o := c.enterArray(a); o != nil {
			o.kept = true
			c.dealArray(o, rows, blocks)
		}
	}
	for i, a := range c.accelerators {
		a.do(func() error { return a.Load(blocks[i]) })
	}
}

// dealArray keeps rows whole, unless they are fewer than the members.
func (c *Call) dealArray(o *origin, rows Rows, blocks [][]gpu.Array) {
	give := func(member int, part gpu.Array) {
		isNew := false
		c.directory.update(spanAt(uintptr(part.Base), part.Bytes), func(r run) state {
			if r.origin == o && r.holders == "" {
				r.holders, r.home, isNew = c.only[member], int32(member), true
			}
			return r.state
		})
		if isNew && c.isLocal(member) {
			blocks[member-c.first] = append(blocks[member-c.first], part)
		}
	}
	deal := func(count int, visit func(member, lo, hi int)) {
		bounds := evenly(&launch.Box{Hi: [launch.MaxRank]int{count}}, 0, c.speeds).bounds
		for member := range c.Size() {
			visit(member, bounds[member], bounds[member+1])
		}
	}
	if len(rows.Parts) >= c.Size() {
		deal(len(rows.Parts), func(member, lo, hi int) {
			for _, part := range rows.Parts[lo:hi] {
				give(member, part)
			}
		})
		return
	}
	for _, part := range rows.Parts {
		deal(int(part.Bytes/rows.ElemSize), func(member, lo, hi int) {
			if lo < hi {
				give(member, gpu.Array{Base: unsafe.Add(part.Base, uintptr(lo)*rows.ElemSize), Bytes: uintptr(hi-lo) * rows.ElemSize})
			}
		})
	}
}

// keptMemory is what stays with the members after a call. That is nothing once the ranks' calls may not be in step.
func (c *Call) keptMemory() spans {
	c.keepsLock.Lock()
	defer c.keepsLock.Unlock()
	if c.world != nil && process.wary {
		return nil
	} else if len(c.keeps) == 1 {
		return c.keeps[0].memory
	}
	var all []span
	for _, k := range c.keeps {
		all = append(all, k.memory...)
	}
	return normal(all)
}

func (c *Call) notePartitioned() {
	if c.world != nil {
		c.partitioned.Store(new(c.directory.find(func(s state) bool { return s.source == fromHome && s.origin.owner == nil })))
	}
}

// mayUse fails a call that runs alone if it needs what other ranks have.
func (c *Call) mayUse(memory spans) bool {
	if elsewhere := c.partitioned.Load(); c.world == nil && elsewhere != nil && slices.ContainsFunc(memory, elsewhere.meets) {
		c.err = errPartitioned
	}
	return c.err == nil
}

func (c *Call) pull(memory spans) {
	if c.mayUse(memory) {
		c.bring(forOther, memory)
	}
}

// Pull brings the host's copies up to date.
func (k *Keep) Pull() error { return k.group.do("Pull", func(c *Call) { c.pull(k.memory) }) }

// PullPart does so for some of them.
func (k *Keep) PullPart(parts []Rows) error {
	return k.group.do("PullPart", func(c *Call) { c.pull(memoryOf(parts)) })
}

// Push replaces the members' copies with the host's.
func (k *Keep) Push() error {
	return k.group.do("Push", func(c *Call) {
		if c.mayUse(k.memory) {
			c.untrack(k.memory)
			c.deal(k)
		}
	})
}

// Release pulls the arrays and stops keeping them.
func (k *Keep) Release() error {
	err := k.group.do("Release", func(c *Call) {
		c.pull(k.memory)
		k.group.keepsLock.Lock()
		defer k.group.keepsLock.Unlock()
		k.group.keeps = slices.DeleteFunc(k.group.keeps, func(other *Keep) bool { return other == k })
	})
	for _, kept := range k.devices {
		err = cmp.Or(err, kept.Release())
	}
	return err
}

// ReleaseAll releases every Keep, and makes later ones do nothing.
func (g *Group) ReleaseAll() error {
	g.keepsLock.Lock()
	none := len(g.keeps) == 0
	g.keepsEnded = true
	g.keepsLock.Unlock()
	if none {
		return nil
	}
	return g.do("Close", func(c *Call) {
		g.keepsLock.Lock()
		defer g.keepsLock.Unlock()
		g.keeps = nil
	})
}
