package rt

import (
	"cmp"
	"encoding/json"
	"errors"
	"runtime"
	"strings"
	"unsafe"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/internal/runtime/spread"
)

// A remote runs a call's launches behind the host, on arrays of which the host may not have the present values:
// it is an accelerator, or several members. Package gpu documents the methods.
type remote interface {
	Run(*Launch) error
	RunsOnHost(*Launch) error
	Holds(*Launch) bool
	Await(*Pending) error
	Settle() error
	Fault() *Fault

	Reads(at, size uintptr) error
	Writes(at, size uintptr) error
	Touches(at, bytes uintptr, write bool) error
	Synchronise(temporaries bool) error
	Rearranged()

	Made(base unsafe.Pointer, bytes uintptr)
	CanHold(bytes uintptr) error
	Borrowed(base unsafe.Pointer, bytes uintptr, zeroed bool)
	Returned(base unsafe.Pointer)

	Stop()
	End() error
}

func (c *Call) beginSpread() {
	name := ""
	if c.runner.InOrder = c.device.HasRanks(); c.runner.InOrder {
		// The frames are this one, begin, and Begin or Fork.
		var caller [1]uintptr
		runtime.Callers(4, caller[:])
		frame, _ := runtime.CallersFrames(caller[:]).Next()
		name = frame.Function[strings.LastIndex(frame.Function, "/")+1:]
	}
	// The size of a list that an earlier call has left may differ between ranks.
	c.pauses.list = nil
	c.spread = c.device.Group.Begin(c.ctx, name, c.module, &c.stop)
	c.remote = c.spread
}

func (c *Call) endRemotely(err *error) {
	if c.device.HasRanks() && *err != nil && c.aborted == nil {
		c.spread.Fails(encodeFailure(*err))
	}
	// The last launch would keep its arrays alive, and so have them brought back.
	c.runner.Detach()
	ended := c.remote.End()
	if other, ok := errors.AsType[spread.ErrorOfRank](ended); ok {
		// Of two errors that read the same, this rank's own may wrap one that its caller looks for.
		if ended = decodeFailure(other.Failure); *err != nil && (*err).Error() == ended.Error() {
			ended = *err
		}
	}
	if c.device.HasRanks() {
		// Only the ranks together know why a call has ended.
		c.aborted = cmp.Or(ended, c.aborted)
	} else {
		c.aborted = cmp.Or(c.aborted, ended)
	}
	c.prefer(c.remote.Fault(), err)
}

// A failure is what can be told to another rank of an error.
type failure struct {
	Text  string
	Panic *sinter.PanicError
}

func encodeFailure(err error) []byte {
	f := failure{Text: err.Error()}
	if p, ok := errors.AsType[*sinter.PanicError](err); ok && p.Error() == f.Text {
		f.Panic = new(*p)
		f.Panic.Err = nil
	}
	// Nothing in it lacks an encoding.
	data, _ := json.Marshal(f)
	return data
}

func decodeFailure(data []byte) error {
	var f failure
	if err := json.Unmarshal(data, &f); err != nil {
		return errors.New(string(data))
	} else if f.Panic == nil {
		return errors.New(f.Text)
	} else if strings.HasPrefix(f.Panic.Message, runtimePrefix) {
		f.Panic.Err = runtimeError{f.Panic.Message}
	}
	return f.Panic
}
