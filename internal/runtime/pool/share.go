package pool

import "sync/atomic"

// MaxChunks is the most chunks a job may have.
const MaxChunks = 1<<16 - 1

// A share is a thread's unclaimed chunks. The range and the batch limits are packed in one word,
// so that one compare-and-swap claims a batch.
type share struct {
	word atomic.Uint64
}

func (s *share) deal(lo, hi int, plan Plan) {
	least, most := min(plan.MinBatch, MaxChunks), min(plan.MaxBatch, MaxChunks)
	s.word.Store(uint64(lo) | uint64(hi)<<16 | uint64(least)<<32 | uint64(most)<<48)
}

// unpack returns the unclaimed range and the size of the next batch: half of what is left.
func unpack(word uint64) (lo, hi, batch int) {
	lo, hi = int(uint16(word)), int(uint16(word>>16))
	least, most := int(uint16(word>>32)), int(uint16(word>>48))
	return lo, hi, min(max((hi-lo+1)/2, least), most, hi-lo)
}

func (s *share) pending() bool {
	lo, hi, _ := unpack(s.word.Load())
	return lo < hi
}

// take claims a batch from the front; the range is empty if there is none.
func (s *share) take() (lo, hi int) {
	for {
		word := s.word.Load()
		lo, _, batch := unpack(word)
		if batch == 0 || s.word.CompareAndSwap(word, word+uint64(batch)) {
			return lo, lo + batch
		}
	}
}

// steal claims a batch from the back, away from where the owner is working.
func (s *share) steal() (lo, hi int) {
	for {
		word := s.word.Load()
		_, hi, batch := unpack(word)
		if batch == 0 || s.word.CompareAndSwap(word, word-uint64(batch)<<16) {
			return hi - batch, hi
		}
	}
}
