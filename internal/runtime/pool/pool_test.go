package pool

import (
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
)

type funcJob struct{ run func(thread, lo, hi int) }

func (j *funcJob) RunChunks(thread, lo, hi int) { j.run(thread, lo, hi) }

func jobFunc(run func(thread, lo, hi int)) Job { return &funcJob{run} }

// runAndCheck counts without atomics, so that the race detector checks the pool's ordering too.
func runAndCheck(t *testing.T, p *Pool, plan Plan) {
	t.Helper()
	runs, busy := make([]int, plan.Chunks), make([]atomic.Bool, plan.Threads)
	p.Run(jobFunc(func(thread, lo, hi int) {
		if thread >= plan.Threads || lo >= hi || hi-lo > plan.Batch || busy[thread].Swap(true) {
			t.Errorf("%+v: thread %d may not run chunks %d to %d now", plan, thread, lo, hi)
			return
		}
		for chunk := lo; chunk < hi; chunk++ {
			runs[chunk]++
		}
		if lo%16 == 0 {
			// Let the others in, however few cores there are.
			runtime.Gosched()
		}
		busy[thread].Store(false)
	}), plan)
	for chunk, n := range runs {
		if n != 1 {
			t.Errorf("%+v: chunk %d ran %d times", plan, chunk, n)
			return
		}
	}
}

func runRandomPlans(t *testing.T, p *Pool, seed uint64, plans int) {
	random := rand.New(rand.NewPCG(seed, 0))
	for range plans {
		least := 1 + random.IntN(4)
		runAndCheck(t, p, Plan{
			Chunks: random.IntN(1 << random.IntN(9)), Threads: 1 + random.IntN(6),
			Batch: least + random.IntN(20),
		})
	}
}

func newPool(t *testing.T) *Pool {
	p := new(Pool)
	t.Cleanup(p.Stop)
	return p
}

func TestEveryChunkRunsOnce(t *testing.T) {
	runRandomPlans(t, newPool(t), 1, 500)
}

func TestPlansAtTheLimitsOfAShare(t *testing.T) {
	p := newPool(t)
	for _, plan := range []Plan{
		{Chunks: MaxChunks, Threads: 2, Batch: 1000},
		{Chunks: MaxChunks, Threads: 3, Batch: MaxChunks},
		{Chunks: 100, Threads: 2, Batch: MaxChunks + 1},
		{Chunks: 1, Threads: 16, Batch: 1},
	} {
		runAndCheck(t, p, plan)
	}
}

func TestManyCallersAtOnce(t *testing.T) {
	p := newPool(t)
	var callers sync.WaitGroup
	for seed := range uint64(6) {
		callers.Go(func() { runRandomPlans(t, p, seed, 100) })
	}
	callers.Wait()
}

func TestJobMayRunAnotherJob(t *testing.T) {
	p, plan := newPool(t), Plan{Chunks: 8, Threads: 3, Batch: 1}
	p.Run(jobFunc(func(int, int, int) { runAndCheck(t, p, plan) }), plan)
}

// meet returns only if each of the chunks is in progress on a thread of its own.
func meet(p *Pool, threads int) {
	var arrivals sync.WaitGroup
	arrivals.Add(threads)
	p.Run(jobFunc(func(int, int, int) {
		arrivals.Done()
		arrivals.Wait()
	}), Plan{Chunks: threads, Threads: threads, Batch: 1})
}

func TestParkedWorkersWake(t *testing.T) {
	p := newPool(t)
	for range 5 {
		meet(p, 3)
		for _, m := range (*p.members.Load())[1:] {
			for !m.parked.Load() {
				runtime.Gosched()
			}
		}
	}
}

func TestWorkersRestartAfterStop(t *testing.T) {
	p := newPool(t)
	for threads := 2; threads < 6; threads++ {
		p.Stop()
		p.Stop()
		meet(p, threads)
	}
}

func TestStopAmongJobs(t *testing.T) {
	p := newPool(t)
	var callers sync.WaitGroup
	for seed := range uint64(3) {
		callers.Go(func() {
			for round := range uint64(30) {
				runRandomPlans(t, p, 100*seed+round, 3)
				p.Stop()
			}
		})
	}
	callers.Wait()
}
