//go:build linux && (amd64 || arm64) && !sinter_nodrivers

package mpi

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"github.com/sinter-go/sinter/internal/runtime/dynlib"
)

const (
	// pollTime is how soon a notice arrives while the agent has nothing else to do.
	pollTime = 10 * time.Millisecond
	// eagerTime is how long it waits for other ranks before it starts to sleep between looks.
	eagerTime = 2 * time.Millisecond
	// graceTime lets the other ranks report the same failure before the job is ended.
	graceTime = 2 * time.Second
)

// An agent makes a rank's MPI calls, all from the process's first thread.
type agent struct {
	launcher
	box *mailbox
	// api is nil until MPI has started.
	*api
	// exited is set once the program has, with status.
	exited atomic.Bool
	status int

	waiting  courtesy
	messages []*request
	// notices are this rank's, on their way. told is the last, and sent and received count them.
	notices        []*request
	told           uint64
	sent, received uint64
}

// serve obeys the program until that exits, and then ends the rank.
func (a *agent) serve() {
	for {
		seen := a.box.bell.count.Load()
		if work := command(a.box.work.Swap(0)); work != 0 {
			a.obey(work)
			a.box.bell.spin(seen, a.idle)
		} else if a.exited.Load() {
			break
		} else if a.box.bell.nap(seen, pollTime); a.api != nil && a.box.work.Load() == 0 {
			a.passNotices()
		}
	}
	if a.api != nil {
		a.bidFarewell()
		a.finalise()
	}
}

// idle yields to the program, which may well keep the core for long.
func (a *agent) idle() bool {
	if time.Now().Before(a.waiting.resumes) {
		return false
	}
	yield()
	return true
}

func (a *agent) obey(work command) {
	if work&start != 0 {
		if err := a.start(); err != nil {
			a.box.size = 0
			a.box.fail(err)
		}
	}
	if work&gather != 0 {
		a.await([]*request{a.gather(a.box.records(int(a.box.size)))}, a.exited.Load)
	}
	if work&post != 0 {
		a.post()
	}
	if work&complete != 0 {
		a.await(a.messages, a.exited.Load)
	}
	if work != post {
		a.box.answers.raise()
	}
}

func (a *agent) start() error {
	// UCX would take over the signals that Go needs, and hwloc would load OpenCL only to list its devices.
	for variable, value := range map[string]string{"UCX_ERROR_SIGNALS": "", "HWLOC_COMPONENTS": "-opencl"} {
		if _, set := os.LookupEnv(variable); !set {
			if err := os.Setenv(variable, value); err != nil {
				return err
			}
		}
	}
	m, path, err := a.load()
	if err != nil {
		return err
	}
	defer dynlib.GuardSignals()()
	if !m.init(&a.box.rank, &a.box.size) {
		return fmt.Errorf("%s does not start", path)
	}
	if size := int(a.box.size); size != cmp.Or(a.ranks, max(size, 2)) {
		m.finalise()
		return mismatch(fmt.Sprintf("the launcher started several ranks, and %s sees a world of %d", path, size))
	} else if a.api = m; size > maxRanks {
		return fmt.Errorf("a job may have at most %d ranks", maxRanks)
	}
	return nil
}

func (a *agent) post() {
	a.messages = a.messages[:0]
	for _, incoming := range []bool{true, false} {
		for _, m := range a.box.messages[:a.box.count] {
			if m.incoming == incoming {
				a.messages = append(a.messages, a.transfer(a.box.arena[m.offset:][:m.size], int(m.peer), dataTag, incoming))
			}
		}
	}
}

// await ends the job if the wait becomes hopeless. It gives up its core at each look, which the program or another rank may need.
func (a *agent) await(requests []*request, hopeless func() bool) {
	began := time.Now()
	for len(requests) > 0 {
		if a.isDone(requests[0]) {
			requests = requests[1:]
		} else if waited := time.Since(began); waited < eagerTime && a.waiting.yield() {
			continue
		} else if a.passNotices(); hopeless() {
			fmt.Fprintf(os.Stderr, "sinter: rank %d has exited with status %d while others need it, which ends the job\n", a.box.rank, a.status)
			a.abort(max(a.status, 1))
		} else {
			a.box.bell.nap(a.box.bell.count.Load(), min(waited/64, pollTime))
		}
	}
}

func (a *agent) passNotices() {
	if told := a.box.told.Load(); told != a.told {
		a.told, a.sent = told, a.sent+1
		for peer := range int(a.box.size) {
			if peer != int(a.box.rank) {
				a.notices = append(a.notices, a.transfer(bytesOf(new(int64(told))), peer, noticeTag, false))
			}
		}
	}
	a.notices = slices.DeleteFunc(a.notices, a.isDone)
	for a.hasNotice() {
		bits := new(int64)
		for r := a.transfer(bytesOf(bits), a.anySource, noticeTag, true); !a.isDone(r); {
			yield()
		}
		a.received++
		raise(&a.box.heard, uint64(*bits))
		a.box.news.raise()
	}
}

// bidFarewell answers the other ranks' gathers until all have exited, and then takes the notices that are left.
func (a *agent) bidFarewell() {
	deadline := time.Now().Add(graceTime)
	hopeless := func() bool { return (a.status != 0 || a.box.busy.Load()) && time.Now().After(deadline) }
	a.passNotices()
	records := a.box.records(int(a.box.size))
	for {
		records[a.box.size] = Record{0: Farewell, StatusWord: uint64(a.status), CallsWord: uint64(a.box.calls.Load()), noticesWord: a.sent}
		a.await([]*request{a.gather(records)}, hopeless)
		if !slices.ContainsFunc(records, func(r Record) bool { return r[0] != Farewell }) {
			break
		}
	}
	all := uint64(0)
	for _, r := range records[:a.box.size] {
		all += r[noticesWord]
	}
	for a.received < all-a.sent || len(a.notices) > 0 {
		a.passNotices()
		yield()
	}
}
