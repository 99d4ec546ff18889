//go:build linux

package endurance

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/sinter-go/sinter"
)

// Under the race detector, this is the test of the runtime's locking.
func TestManyGoroutinesOnOneDevice(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	onEachDevice(t, func(t *testing.T, dev *sinter.Device) {
		var group sync.WaitGroup
		for g := range 24 {
			group.Go(func() {
				w := newWorkload([]int{smallLength, threadedLength}[g%2], g)
				for turn := range 8 {
					if err := w.call(t.Context(), dev, g+turn); err != nil {
						t.Errorf("goroutine %d, call %d: %v", g, turn, err)
					}
					// These are cancelled wherever they happen to be: running, or waiting for their turn.
					ctx, cancel := context.WithTimeout(t.Context(), time.Duration(g*turn)*10*time.Microsecond)
					if err := w.succeed(ctx, dev); err != nil && !errors.Is(err, context.DeadlineExceeded) {
						t.Errorf("goroutine %d, hurried call %d: %v", g, turn, err)
					}
					cancel()
				}
			})
		}
		group.Wait()
		// A call that gave up waiting is cleared away after it has returned.
		eventually(t, func() string {
			if usage := usageOf(dev); usage.Bytes != 0 || usage.Calls != 0 {
				return fmt.Sprintf("the device still holds %+v", usage)
			}
			return ""
		})
	})
}
