//go:build linux && (amd64 || arm64) && !sinter_nodrivers

package drivertest

import (
	"errors"
	"testing"

	"github.com/sinter-go/sinter/internal/runtime/gpu"
	"github.com/sinter-go/sinter/internal/runtime/record"
)

func testTiming(t *testing.T, s Subject) {
	t.Setenv(record.Variable, t.TempDir())
	d := s.enter(t)
	timed := d.Driver.(gpu.TimingDriver)
	k, at := d.compile(4, reverseBody), d.allocate(gpu.StagingBytes)
	for range 2 {
		d.must(timed.Time(func() error { return d.Upload(at, d.Staging()) }))
		if refusal := errors.New("refused"); !errors.Is(timed.Time(func() error { return refusal }), refusal) {
			t.Error("an error is lost")
		}
		d.must(timed.Time(func() error { return k.Launch(2, 8, 64, []uint64{uint64(at), uint64(at + 4096), 0, 0}) }))
		d.must(d.Zero(at, 64))
		d.must(timed.Time(func() error { return d.Download(d.Staging(), at) }))
		d.must(d.Wait())
		times, err := timed.Times()
		if d.must(err); len(times) != 3 {
			t.Fatalf("got %v, want three intervals", times)
		}
		for i, in := range times {
			if in.End <= in.Start || i > 0 && in.Start < times[i-1].End {
				t.Errorf("%v do not follow one another", times)
			}
		}
	}
}
