package roofline

import (
	"bytes"
	"crypto/subtle"
	"runtime"
	"sync"
)

// A pass goes once through a buffer, with the vector code of Go's library, and returns the bytes that it has read and written.
type pass func(buffer []byte) int

// Which is fastest depends on the machine and on the level of its memory.
var passes = []pass{
	func(b []byte) int { return len(b) - bytes.Count(b, []byte{1}) },
	func(b []byte) int { return 2 * copy(b[:len(b)/2], b[len(b)/2:]) },
	func(b []byte) int { return 3 * subtle.XORBytes(b[:len(b)/2], b[:len(b)/2], b[len(b)/2:]) },
}

func (r *Roof) ofProcessor() {
	threads := runtime.GOMAXPROCS(0)
	rate := func(work func(thread, times int)) float64 {
		best, _ := bestRate(func(times int) error {
			var group sync.WaitGroup
			for thread := range threads {
				group.Go(func() { work(thread, times) })
			}
			group.Wait()
			return nil
		})
		return best * float64(threads)
	}
	const rounds = 1000
	r.Flops = float64(multiplyAdd(rounds)) * rate(func(_, times int) { multiplyAdd(rounds * times) })
	r.SingleFlops = 2 * r.Flops

	buffers := make([][]byte, threads)
	rate(func(thread, _ int) {
		// Each thread is the first to touch its own pages.
		if buffers[thread] == nil {
			buffers[thread] = make([]byte, mostSize/threads)
		}
		clear(buffers[thread])
	})
	for size := range r.Bandwidths {
		for _, run := range passes {
			share := int(size) / threads
			r.Bandwidths[size] = max(r.Bandwidths[size], float64(run(buffers[0][:share]))*rate(func(thread, times int) {
				for range times {
					run(buffers[thread][:share])
				}
			}))
		}
	}
}
