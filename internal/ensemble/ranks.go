package ensemble

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/sinter-go/sinter/internal/runtime/cpu"
	"github.com/sinter-go/sinter/internal/runtime/device"
	"github.com/sinter-go/sinter/internal/runtime/mpi"
)

// Under MPI the first rank leads: it sends the others the program and their instances, and they send back the output.
// They therefore need neither Go nor its files.

// reportTime is how often the ranks meet while instances run.
const reportTime = 50 * time.Millisecond

// An order is what the leader tells all ranks.
type order struct {
	Name     string
	Binary   []byte
	Hands    [][]Result
	Parallel int
}

// A report is what a rank has to tell since the last. The files of its results follow it.
type report struct {
	Results []Result
	Sizes   [][2]int64
	Error   string
	// Summary is set once the rank has ended.
	Summary *Summary
}

var suffixes = [2]string{".out", ".err"}

// The words of the record with which the ranks meet.
const (
	hasNews = iota + 1
	hasEnded
	wantsToStop
)

// Leads reports whether this process is the one to run the ensemble. Every rank must ask, and they settle on the instruction set that all have.
func Leads(d *device.Device) bool {
	if !d.HasRanks() {
		return true
	}
	for _, r := range d.World.Gather(mpi.Record{1: uint64(d.CPU.InstructionSet)}) {
		d.CPU.InstructionSet = min(d.CPU.InstructionSet, cpu.InstructionSet(r[1]))
	}
	return d.World.Rank == 0
}

func hasExited(r mpi.Record) bool { return r[0] == mpi.Farewell }

func (e *Ensemble) lead(ctx context.Context, d *device.Device, todo []Result, endings chan<- ending, s *Summary) error {
	o := order{Name: e.Program.Name, Hands: deal(todo, d.World.Size), Parallel: e.Parallel}
	var err error
	if o.Binary, err = os.ReadFile(e.Program.Path); err != nil {
		return err
	}
	text, err := json.Marshal(o)
	if err != nil {
		return err
	} else if slices.ContainsFunc(d.World.Gather(mpi.Record{}), hasExited) {
		return errors.New("a rank has exited")
	}
	d.World.Broadcast(0, text)
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	own, done := new(Summary), make(chan error)
	go func() { done <- e.runHere(ctx, d, o.Hands[0], endings, own) }()
	for ended := false; ; {
		if !ended {
			select {
			case errOwn := <-done:
				err, ended = errors.Join(err, errOwn), true
			case <-time.After(reportTime):
			}
		}
		records, more := meet(ctx, d.World, false, ended, stop)
		for rank, r := range records {
			if hasExited(r) && more {
				err = cmp.Or(err, fmt.Errorf("rank %d has exited", rank))
			} else if !hasExited(r) && r[hasNews] != 0 {
				err = errors.Join(err, e.receive(d.World, rank, endings, s))
			}
		}
		if err != nil {
			stop()
		}
		if !more {
			s.Together += own.Together
			s.add(own.Stats)
			return err
		}
	}
}

// meet reports whether some rank has yet to end, and calls stop if any wants that.
func meet(ctx context.Context, world *mpi.World, news, ended bool, stop func()) (records []mpi.Record, more bool) {
	flag := map[bool]uint64{true: 1}
	records = slices.Clone(world.Gather(mpi.Record{hasNews: flag[news], hasEnded: flag[ended], wantsToStop: flag[ctx.Err() != nil]}))
	for _, r := range records {
		if hasExited(r) || r[wantsToStop] != 0 {
			stop()
		}
		more = more || !hasExited(r) && r[hasEnded] == 0
	}
	return records, more
}

func (e *Ensemble) receive(world *mpi.World, rank int, endings chan<- ending, s *Summary) (err error) {
	var r report
	if err := json.Unmarshal(world.Swap(nil, []int{rank})[rank], &r); err != nil {
		return err
	}
	for i, result := range r.Results {
		var errFiles error
		for k, suffix := range suffixes {
			errFiles = errors.Join(errFiles, receiveFile(world, rank, e.file(result.Instance, suffix), r.Sizes[i][k]))
		}
		endings <- ending{result, errFiles}
	}
	if r.Summary != nil {
		s.Together += r.Summary.Together
		s.add(r.Summary.Stats)
	}
	if r.Error != "" {
		return fmt.Errorf("rank %d: %s", rank, r.Error)
	}
	return nil
}

// receiveFile takes all the bytes, even if it cannot keep them.
func receiveFile(world *mpi.World, rank int, path string, size int64) error {
	file, err := os.Create(path)
	world.Run([]mpi.Stream{{Peer: rank, Incoming: true, Size: size, Next: func(part []byte) {
		if err == nil {
			_, err = file.Write(part)
		}
	}}})
	return cmp.Or(err, file.Close())
}

// Follow runs the instances that the leader sends, in a folder of its own. The leader reports what goes wrong.
func Follow(ctx context.Context, d *device.Device, folder string) {
	if slices.ContainsFunc(d.World.Gather(mpi.Record{}), hasExited) {
		return
	}
	var o order
	err := json.Unmarshal(d.World.Broadcast(0, nil), &o)
	e := &Ensemble{Program: Program{Path: filepath.Join(folder, "program"), Name: o.Name}, Parallel: o.Parallel, Folder: folder}
	if err == nil {
		err = os.WriteFile(e.Program.Path, o.Binary, 0o777)
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	endings, own := make(chan ending), new(Summary)
	go func() {
		defer close(endings)
		if err == nil {
			err = e.runHere(ctx, d, o.Hands[d.World.Rank], endings, own)
		}
	}()
	for ended, more := false, true; more; {
		var r report
		if !ended {
			if ended = r.collect(endings); ended {
				r.Summary = own
				r.fail(err)
			}
		}
		news := len(r.Results) > 0 || r.Error != "" || r.Summary != nil
		var records []mpi.Record
		if records, more = meet(ctx, d.World, news, ended, stop); news && !hasExited(records[0]) {
			e.send(d.World, &r)
		}
	}
}

func (r *report) fail(err error) {
	if err != nil && r.Error == "" {
		r.Error = err.Error()
	}
}

// collect takes in endings for a while, and reports whether there are no more.
func (r *report) collect(endings <-chan ending) bool {
	for enough := time.After(reportTime); ; {
		select {
		case end, more := <-endings:
			if r.fail(end.err); !more {
				return true
			} else if end.err == nil && end.Finished {
				r.Results = append(r.Results, end.Result)
			}
		case <-enough:
			return false
		}
	}
}

// send removes the files that it has sent.
func (e *Ensemble) send(world *mpi.World, r *report) {
	var paths []string
	r.Results = slices.DeleteFunc(r.Results, func(result Result) bool {
		out, errOut := os.Stat(e.file(result.Instance, suffixes[0]))
		errs, errErr := os.Stat(e.file(result.Instance, suffixes[1]))
		if err := errors.Join(errOut, errErr); err != nil {
			r.fail(err)
			return true
		}
		r.Sizes, paths = append(r.Sizes, [2]int64{out.Size(), errs.Size()}), append(paths, e.file(result.Instance, suffixes[0]), e.file(result.Instance, suffixes[1]))
		return false
	})
	// Nothing in it lacks an encoding.
	text, _ := json.Marshal(r)
	world.Swap(map[int][]byte{0: text}, nil)
	for i, path := range paths {
		file, err := os.Open(path)
		world.Run([]mpi.Stream{{Size: r.Sizes[i/2][i%2], Next: func(part []byte) {
			if err == nil {
				_, err = io.ReadFull(file, part)
			}
			if err != nil {
				// The leader would take whatever came for the instance's output.
				panic(err)
			}
		}}})
		_, _ = file.Close(), os.Remove(path)
	}
}
