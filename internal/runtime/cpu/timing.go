package cpu

import (
	"slices"

	"github.com/sinter-go/sinter/internal/runtime/launch"
	"github.com/sinter-go/sinter/internal/runtime/record"
)

// runWhole is run for a launch that has the threads to itself, and that a profile counts.
func (r *Runner) runWhole(l *launch.Launch) *launch.Fault {
	track := r.engine.Track
	if track == nil {
		return r.run(l)
	}
	start := record.Now()
	fault := r.run(l)
	end := record.Now()
	track.Add(record.LaunchOf(r.module, l), start, end)
	return fault
}

// tileTimes shares the time of launches that run in tiles together, by what the threads spend in each.
type tileTimes struct {
	work []record.Work
	// spent has a list for each thread, with a time for each launch.
	spent [][]record.Time
	start record.Time
}

func (t *tileTimes) begin(module *launch.Module, launches []*launch.Launch, threads int) {
	t.work, t.spent = t.work[:0], slices.Grow(t.spent[:0], threads)[:threads]
	for _, l := range launches {
		t.work = append(t.work, record.LaunchOf(module, l))
	}
	for thread := range t.spent {
		t.spent[thread] = append(t.spent[thread][:0], make([]record.Time, len(launches))...)
	}
	t.start = record.Now()
}

// end records the launches as if they had run one after another.
func (t *tileTimes) end(track *record.Track) {
	elapsed, total := float64(record.Now()-t.start), record.Time(1)
	sums := t.spent[0]
	for i := range sums {
		for _, other := range t.spent[1:] {
			sums[i] += other[i]
		}
		total += sums[i]
	}
	for i, w := range t.work {
		end := t.start + record.Time(elapsed*float64(sums[i])/float64(total))
		w.Tiled = true
		track.Add(w, t.start, end)
		t.start = end
	}
}

// spend credits a launch in the queue with a thread's time since start, if profiling is on.
func (q *queue) spend(thread, launch int, start record.Time) {
	if start != 0 {
		q.times.spent[thread][launch-q.plan.First] += record.Now() - start
	}
}
