package gpu

import (
	"bytes"
	"runtime"
	"testing"

	"github.com/sinter-go/sinter/internal/runtime/launch"
)

func wantStopped(t *testing.T, action string, c *Call, err error) {
	t.Helper()
	if fault := c.Fault(); err != nil || fault == nil || fault.Site != launch.SiteStopped {
		t.Errorf("%s gives %v and the fault %v", action, err, fault)
	}
}

func TestACallThatGivesUpLeavesItsArraysAlone(t *testing.T) {
	e, _ := openFake(t, 64<<20)
	x, c := onHeap(100), begin(t, e)
	mixOn(t, c, all(noise(100)), all(x))

	// Holding the lock stands for another call's long kernel.
	e.lock.Lock()
	c.Stop()
	wantStopped(t, "a read", c, c.Reads(uintptr(arrayOf(x).Base), 1))
	e.lock.Unlock()
	wantStopped(t, "a launch, though the device is free again", c, c.Run(mixLaunch(nil, all(nil), all(x))))
	wantStopped(t, "End", c, c.End())

	// The caller goes on to use x, and the stopped call's copy must not come back over it.
	want := noise(100)
	copy(x, want)
	next := begin(t, e)
	if got := mixOn(t, next, all(x), all(nil)); got != mix(0, [][]byte{want}, nil, false) {
		t.Error("the next call does not see the host's values")
	}
	check(t, next.End())
	for e.Usage().Calls > 0 {
		runtime.Gosched()
	}
	if usage := e.Usage(); usage.Bytes != 0 || !bytes.Equal(x, want) {
		t.Errorf("the engine holds %+v, and the array is %v", usage, x)
	}
}

func TestACallWithAPartlyKeptArrayDoesNotGiveUp(t *testing.T) {
	e, _ := openFake(t, 64<<20)
	got, want := onHeap(200), make([]byte, 200)
	_, err := e.Keep([]Array{arrayOf(got[:100])})
	check(t, err)
	c := begin(t, e)
	// Its kernel is still queued, so the stopped call has to stand in line.
	other := begin(t, e)
	mixOn(t, c, all(nil), all(got))
	check(t, other.Run(mixLaunch(nil, all(nil), all(nil))))
	c.Stop()
	check(t, c.End())
	if mix(0, nil, [][]byte{want}, false); c.Fault() != nil || !bytes.Equal(got[100:], want[100:]) {
		t.Errorf("what is not kept is %v after End, want %v", got[100:], want[100:])
	}
}

func TestCallsGoOnAfterReleaseAll(t *testing.T) {
	e, _ := openFake(t, 64<<20)
	got, want := onHeap(100), make([]byte, 100)
	k, err := e.Keep([]Array{arrayOf(got)})
	check(t, err)
	c := begin(t, e)
	mixOn(t, c, all(nil), all(got))
	check(t, e.ReleaseAll())
	mixOn(t, c, all(nil), all(got))
	check(t, c.End())
	for range 2 {
		mix(0, nil, [][]byte{want}, false)
	}
	if !bytes.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	// A goroutine may have been about to do this.
	check(t, k.Release())
}
