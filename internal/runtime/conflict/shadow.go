package conflict

import "math/bits"

const (
	pageLength = 32
	cacheBits  = 6
)

// A shadow holds a history for each scalar that has been accessed. Scalars of different sizes have
// pages of their own, so that neighbours in an array are neighbours here.
type shadow struct {
	pages   map[pageKey]*page
	cache   [1 << cacheBits]*page
	spare   []*page
	records spareRecords
	// sizes has a bit for each size of scalar that has a page.
	sizes uintptr
}

// A pageKey is the address of a page's first scalar, plus their size.
type pageKey uintptr

type page struct {
	key       pageKey
	used      int
	histories [pageLength]record
}

func locate(addr, size uintptr) (key pageKey, slot uintptr) {
	return pageKey(addr&^(pageLength*size-1) + size), addr >> bits.TrailingZeros(uint(size)) % pageLength
}

func (s *shadow) cached(key pageKey) **page {
	return &s.cache[uint64(key)*goldenRatio>>(64-cacheBits)]
}

// add is record.add for the scalar at addr.
func (s *shadow) add(addr uintptr, access *record) (conflicting *record) {
	key, slot := locate(addr, access.site.Size)
	cached := s.cached(key)
	if *cached == nil || (*cached).key != key {
		*cached = s.page(key)
		s.sizes |= access.site.Size
	}
	history := &(*cached).histories[slot]
	if history.site != nil {
		return history.add(access, &s.records)
	}
	(*cached).used++
	history.set(access, false)
	return nil
}

func (s *shadow) page(key pageKey) *page {
	p := s.pages[key]
	if p != nil {
		return p
	}
	if last := len(s.spare) - 1; last >= 0 {
		p, s.spare = s.spare[last], s.spare[:last]
	} else {
		p = new(page)
	}
	if s.pages == nil {
		s.pages = map[pageKey]*page{}
	}
	p.key, s.pages[key] = key, p
	return p
}

// A span is the addresses from start up to end.
type span struct{ start, end uintptr }

// forget drops the histories of the scalars in memory.
func (s *shadow) forget(memory span) {
	for sizes := s.sizes; sizes != 0; sizes &= sizes - 1 {
		size := sizes & -sizes
		// A scalar that starts in memory also ends there, though on 32-bit machines it may straddle two slots.
		for addr := memory.start; addr+size <= memory.end; {
			key, slot := locate(addr, size)
			count := min(pageLength-slot, (memory.end-addr)/size)
			if p := s.pages[key]; p != nil {
				s.forgetIn(p, p.histories[slot:slot+count])
			}
			addr += count * size
		}
	}
}

func (s *shadow) forgetIn(p *page, histories []record) {
	for i := range histories {
		if histories[i].site != nil {
			s.records.takeBack(&histories[i])
			p.used--
		}
	}
	if p.used == 0 {
		delete(s.pages, p.key)
		p.key, s.spare = 0, append(s.spare, p)
	}
}

// reset forgets everything, and keeps the pages for the next loop.
func (s *shadow) reset() {
	for _, p := range s.pages {
		s.forgetIn(p, p.histories[:])
	}
	// Ranging over the same map again would take as long as for the largest loop so far.
	s.pages, s.sizes = nil, 0
}
