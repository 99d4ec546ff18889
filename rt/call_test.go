package rt_test

import (
	"context"
	"errors"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/rt"
)

var module = rt.Module{Sites: []rt.Site{{File: "user.go", Line: 12, Format: "index %d is bad", Kinds: "i"}}}

func open(t *testing.T) *sinter.Device {
	t.Helper()
	dev, err := sinter.Open("go")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { must(t, dev.Close()) })
	return dev
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// twin brackets body as generated code does.
func twin(ctx context.Context, dev *sinter.Device, body func(*rt.Call)) (err error) {
	call, err := rt.Begin(ctx, dev, &module, "F")
	if err != nil {
		return err
	}
	defer call.End(&err)
	body(call)
	return nil
}

func launch(call *rt.Call, n int, body func(*rt.Task)) {
	l := call.Prepare(&rt.Kernel{Rank: 1, Go: body}, new(rt.Place))
	l.Box.Lo[0], l.Box.Hi[0], l.Cost = 0, n, 1000
	call.Run()
}

func TestBeginErrors(t *testing.T) {
	closed := open(t)
	must(t, closed.Close())
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, c := range []struct {
		ctx  context.Context
		dev  *sinter.Device
		want string
	}{
		{nil, open(t), "the context is nil"},
		{cancelled, open(t), context.Canceled.Error()},
		{t.Context(), nil, "the device is nil"},
		{t.Context(), closed, sinter.ErrClosed.Error()},
	} {
		if call, err := rt.Begin(c.ctx, c.dev, &module, "F"); call != nil || err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("Begin returns %v, want no call and %q", err, c.want)
		}
	}
}

func TestEarliestFaultIsReportedAndTheDeviceStaysUsable(t *testing.T) {
	dev := open(t)
	err := twin(t.Context(), dev, func(call *rt.Call) {
		launch(call, 10000, func(task *rt.Task) {
			if task.Box.Hi[0] > 4321 {
				rt.Fail(task, 1, uint64(max(task.Box.Lo[0], 4321)))
			}
		})
		t.Error("host code went on after the fault")
	})
	if err == nil || err.Error() != "user.go:12: index 4321 is bad" {
		t.Errorf("the call returns %v, want the fault at index 4321", err)
	}
	must(t, twin(t.Context(), dev, func(call *rt.Call) { launch(call, 10000, func(*rt.Task) {}) }))
}

func TestHostPanicNamesItsLine(t *testing.T) {
	_, _, line, _ := runtime.Caller(0)
	err := twin(t.Context(), open(t), func(*rt.Call) { panic(io.EOF) })
	got, _ := errors.AsType[*sinter.PanicError](err)
	if got == nil || got.File != "call_test.go" || got.Line != line+1 || !errors.Is(err, io.EOF) {
		t.Errorf("the call returns %v, want EOF at line %d", err, line+1)
	}
}

func TestCancellationEndsOneCall(t *testing.T) {
	dev := open(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := twin(ctx, dev, func(call *rt.Call) {
		launch(call, 1000, func(task *rt.Task) {
			for cancel(); !rt.Stopped(task); {
				runtime.Gosched()
			}
		})
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("the call returns %v, want %v", err, context.Canceled)
	}
	must(t, twin(t.Context(), dev, (*rt.Call).Poll))
}

func TestFallbacksCountCalls(t *testing.T) {
	dev := open(t)
	for range 3 {
		must(t, twin(t.Context(), dev, func(call *rt.Call) {
			call.RanSerially()
			call.RanSerially()
		}))
	}
	if got := dev.Stats().Fallbacks; got != 3 {
		t.Errorf("Fallbacks = %d, want 3", got)
	}
}
