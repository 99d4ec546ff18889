package spread

// A queue is the jobs that have yet to run, and their memory.
type queue struct {
	jobs []*job
	// The first settled of read and written are in order.
	read, written []span
	settled       [2]int
	nested        map[nestedUse]bool
}

type nestedUse struct {
	*array
	written bool
}

// maxQueued is how far ahead plans are made, and how many launches share a comparison between ranks.
const maxQueued = 128

func (q *queue) add(j *job) {
	q.jobs = append(q.jobs, j)
	for i, a := range j.arrays {
		use := nestedUse{a, len(j.writers(i)) > 0}
		if q.nested[use] {
			continue
		} else if len(a.tables) > 0 {
			q.nested[use] = true
		}
		if q.read = append(append(q.read, a.tables...), a.memory...); use.written {
			q.written = append(q.written, a.memory...)
		}
	}
}

// obstacles returns the memory that the host must not read, or with write set write, before the jobs have run.
func (q *queue) obstacles(write bool) spans {
	list, settled := &q.written, &q.settled[0]
	if write {
		list, settled = &q.read, &q.settled[1]
	}
	if len(*list) != *settled {
		*list = normal(*list)
		*settled = len(*list)
	}
	return *list
}

// take empties the queue.
func (q *queue) take() []*job {
	jobs := q.jobs
	q.jobs, q.read, q.written, q.settled = nil, q.read[:0], q.written[:0], [2]int{}
	clear(q.nested)
	return jobs
}
