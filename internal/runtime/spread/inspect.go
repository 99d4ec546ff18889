package spread

import (
	"encoding/binary"
	"math"
	"slices"
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/launch"
	"github.com/sinter-go/sinter/internal/runtime/tile"
)

// This file bounds the indices that a kernel loads, by reading them on the host. Each member of a sparse product
// then takes only its rows of the matrix, and the band of the vector that those name.

// scannedPerMoved is how many bytes can be scanned in the time that it takes to move one.
const scannedPerMoved = 4

// An inspection is the arrays of indices on which a site's plans rest.
type inspection struct {
	// inspected has a bit for each of the first arrays, and contents says what they held.
	inspected uint64
	contents  string
	ranges    map[scanned]span
}

type scanned struct {
	array  int
	places span
}

// contentsOf appends a name for what an array holds now. It reports false if the host lacks some of that.
func (c *Call) contentsOf(name []byte, a *array) (_ []byte, onHost bool) {
	onHost = true
	var last [3]int64
	a.inOrder(spans{a.extent}, func(s segment) {
		c.directory.each(s.span, func(r run) {
			onHost = onHost && r.source == fromHost
			if next := [3]int64{int64(r.origin.stamp), int64(r.origin.version), r.shift - s.shift}; next != last {
				for _, n := range append(next[:], r.lo-s.shift) {
					name = binary.AppendVarint(name, n)
				}
				last = next
			}
		})
	})
	return name, onHost
}

func (c *Call) contentsOfAll(j *job, arrays uint64) (name []byte, onHost bool) {
	for i, a := range j.arrays {
		if arrays>>i&1 != 0 {
			if name, onHost = c.contentsOf(name, a); !onHost {
				return nil, false
			}
		}
	}
	return name, true
}

// checkInspected drops a site's plans if the job's indices are not those that they rest on.
func (c *Call) checkInspected(j *job, s *site) {
	if name, _ := c.contentsOfAll(j, s.inspected); string(name) != s.contents {
		s.inspection, s.plans, s.last, s.paid = inspection{}, map[string]*plan{}, nil, 0
	}
}

// inspectMore takes in the arrays of indices that are cheap to scan beside what the site has moved and p would, and reports whether there were any.
func (c *Call) inspectMore(j *job, s *site, p *plan) bool {
	if j.Kernel.Reach == nil || c.Size() == 1 {
		return false
	}
	arrays := s.inspected
	for _, t := range j.Kernel.Reach.Terms {
		if t.Op != 'v' && t.Op != 'V' {
			continue
		}
		i := j.arrayOf[j.Kernel.Reach.Touches[t.X].View]
		if i < 0 || i >= 64 || arrays>>i&1 != 0 || len(j.writers(i)) > 0 {
			continue
		}
		stake := s.paid + min(c.price(&c.directory, j, p), p.repeated+p.merged)
		if _, onHost := c.contentsOf(nil, j.arrays[i]); onHost && (j.arrays[i].bytes <= scannedPerMoved*stake || c.varied && c.executed%2 == 0) {
			arrays |= 1 << i
		}
	}
	if arrays == s.inspected {
		return false
	}
	name, _ := c.contentsOfAll(j, arrays)
	s.inspection, s.plans, s.last = inspection{arrays, string(name), map[scanned]span{}}, map[string]*plan{}, nil
	return true
}

func (s *inspection) inspector(j *job) tile.Inspector {
	return func(t *launch.Touch, signed bool, lattices []tile.Lattice) (least, greatest int64, ok bool) {
		i := j.arrayOf[t.View]
		if i < 0 || s.inspected>>i&1 == 0 {
			return 0, 0, false
		}
		var places []span
		for _, x := range lattices {
			places = j.placesOf(places, j.arrays[i], x)
		}
		least, greatest = math.MaxInt64, math.MinInt64
		for _, p := range normal(places) {
			found, known := s.ranges[scanned{i, p}]
			if !known {
				found = scan(j.arrays[i], p, t.Size, signed)
				s.ranges[scanned{i, p}] = found
			}
			least, greatest = min(least, found.lo), max(greatest, found.hi)
		}
		return least, greatest, least <= greatest
	}
}

var scanners = map[bool]map[uintptr]func([]byte) span{
	true:  {1: extremesOf[int8], 2: extremesOf[int16], 4: extremesOf[int32], 8: extremesOf[int64]},
	false: {1: extremesOf[uint8], 2: extremesOf[uint16], 4: extremesOf[uint32]},
}

// scan returns the least and the greatest of the integers at some places.
func scan(a *array, places span, size uintptr, signed bool) span {
	found := span{math.MaxInt64, math.MinInt64}
	a.inOrder(spans{places}, func(s segment) {
		extremes := scanners[signed][size](s.bytes())
		found = span{min(found.lo, extremes.lo), max(found.hi, extremes.hi)}
	})
	return found
}

//go:nocheckptr
func extremesOf[T int8 | int16 | int32 | int64 | uint8 | uint16 | uint32](bytes []byte) span {
	numbers := unsafe.Slice((*T)(unsafe.Pointer(&bytes[0])), uintptr(len(bytes))/unsafe.Sizeof(T(0)))
	return span{int64(slices.Min(numbers)), int64(slices.Max(numbers))}
}
