package rt

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"sync/atomic"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/internal/runtime/device"
)

var (
	// openInstance is set before package main can look at the environment or start a process.
	openInstance = device.TakeInstance()
	mainBegan    atomic.Bool
)

// Main runs the compiled body of func main, and ends the process as Go would if that panics.
// It reports false, having done nothing, if the program has called main again.
func Main(module *Module, body func(*Call)) bool {
	if mainBegan.Swap(true) {
		return false
	}
	var stack []byte
	d, err := openInstance()
	if err == nil {
		err = runMain(begin(context.Background(), d, module, "main"), body, &stack)
	}
	if failure, ok := errors.AsType[*sinter.PanicError](err); ok {
		fmt.Fprintf(os.Stderr, "panic: %s\n\n\t%s:%d\n\n%s", failure.Message, failure.File, failure.Line, stack)
		os.Exit(2)
	} else if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	return true
}

// runMain fills in the stack if plain Go panics.
func runMain(c *Call, body func(*Call), stack *[]byte) (err error) {
	if err := c.device.Acquire(); err != nil {
		return err
	}
	returned := false
	defer c.End(&err)
	defer func() {
		if !returned && c.raised.err == nil {
			*stack = debug.Stack()
		}
	}()
	body(c)
	returned = true
	c.Settle()
	// The process is about to end, so the arrays need not come back.
	if c.spread == nil {
		c.remote, c.behind = nil, false
	}
	return nil
}
