package pool

import "sync/atomic"

// MaxChunks is the most chunks a job may have.
const MaxChunks = 1<<16 - 1

// A share is a thread's unclaimed chunks. The range and the batch size are packed in one word,
// so that one compare-and-swap claims a batch.
type share struct {
	word atomic.Uint64
}

func (s *share) deal(lo, hi, batch int) {
	s.word.Store(uint64(lo) | uint64(hi)<<16 | uint64(min(batch, MaxChunks))<<32)
}

// unpack returns the unclaimed range and the size of the next batch.
func unpack(word uint64) (lo, hi, batch int) {
	lo, hi = int(uint16(word)), int(uint16(word>>16))
	return lo, hi, min(int(word>>32), hi-lo)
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
