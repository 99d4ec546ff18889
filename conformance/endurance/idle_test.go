//go:build linux

package endurance

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/sinter-go/sinter"
)

// runningThreads includes the one that asks.
func runningThreads(t testing.TB) (running int) {
	for _, thread := range entries(t, "/proc/self/task") {
		// A thread may end before it is read.
		if status, err := os.ReadFile("/proc/self/task/" + thread.Name() + "/status"); err == nil && strings.Contains(string(status), "State:\tR") {
			running++
		}
	}
	return running
}

func TestAnIdleDeviceHasNoRunningThreads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	onEachDevice(t, func(t *testing.T, dev *sinter.Device) {
		wantUsable(t, dev)
		quiet := 0
		eventually(t, func() string {
			running := runningThreads(t)
			if quiet++; running != 1 {
				quiet = 0
			}
			if quiet < 3 {
				return fmt.Sprint(running, " threads are running")
			}
			return ""
		})
	})
}

func processorTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// The second starts as a call returns, so it includes the workers' last spin.
func BenchmarkIdleSecond(b *testing.B) {
	onEachDevice(b, func(b *testing.B, dev *sinter.Device) {
		wantUsable(b, dev)
		runtime.GC()
		wantUsable(b, dev)
		before := processorTime(b)
		time.Sleep(time.Duration(b.N) * time.Second)
		b.ReportMetric(0, "ns/op")
		b.ReportMetric((processorTime(b)-before).Seconds()*1e3/float64(b.N), "CPU-ms")
	})
}
