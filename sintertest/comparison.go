package sintertest

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/internal/values"
)

// A comparison is a twin, with what its plain function has done.
type comparison struct {
	twin      reflect.Value
	args      []reflect.Value
	tolerance values.Tolerance
	before    *values.Snapshot
	// wanted holds the arguments and then the results, unless the plain function has panicked.
	wanted   []reflect.Value
	panicked error
}

func newComparison(plain, twin any, args []any) (c *comparison, err error) {
	function := reflect.ValueOf(plain)
	c = &comparison{twin: reflect.ValueOf(twin)}
	if err = checkPair(function, c.twin); err != nil {
		return nil, err
	} else if c.args, err = argumentsFor(function.Type(), args); err != nil {
		return nil, err
	}
	c.before = values.Take(c.args)
	defer c.before.Restore()
	defer func() {
		if value := recover(); value != nil {
			c.panicked = fmt.Errorf("%v", value)
		}
	}()
	c.wanted = values.Take(append(c.args, values.Call(function, c.args)...)).Copies
	return c, nil
}

// on returns how the twin departs from that on a device, or "".
func (c *comparison) on(ctx context.Context, dev *sinter.Device) string {
	defer c.before.Restore()
	results, err := values.CallTwin(ctx, dev, c.twin, c.args)
	if _, isPanic := errors.AsType[*sinter.PanicError](err); c.panicked != nil && isPanic {
		return ""
	} else if c.panicked != nil {
		return fmt.Sprintf("the plain function panics (%v), but the twin's error is %v", c.panicked, err)
	}
	wantedArgs, wantedResults := c.wanted[:len(c.args)], c.wanted[len(c.args):]
	var wantedErr error
	if last := len(results) - 1; len(wantedResults) > last {
		wantedErr, _ = reflect.TypeAssert[error](wantedResults[last])
		wantedResults = wantedResults[:last]
	}
	if fmt.Sprint(err) != fmt.Sprint(wantedErr) {
		return fmt.Sprintf("the twin's error is %v, want %v", err, wantedErr)
	}
	for i, want := range wantedResults {
		if d := values.Difference(results[i], want, c.tolerance); d != "" {
			return fmt.Sprint("result ", i+1, d)
		}
	}
	for i, want := range wantedArgs {
		if d := values.Difference(c.args[i], want, c.tolerance); d != "" {
			return fmt.Sprint("afterwards, argument ", i+1, d)
		}
	}
	return ""
}
