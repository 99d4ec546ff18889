//go:build linux

package endurance

import (
	"os"
	"runtime"
	"runtime/debug"
	"testing"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/internal/runtime/device"
	"github.com/sinter-go/sinter/internal/runtime/gpu"
)

func usageOf(dev *sinter.Device) gpu.Usage {
	if isProcessor(dev) {
		return gpu.Usage{}
	}
	return (*device.Handle)(dev).Device().GPUs[0].Usage()
}

func TestCallsLeakNothing(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	onEachDevice(t, func(t *testing.T, dev *sinter.Device) {
		small, threaded := newWorkload(smallLength, 0), newWorkload(threadedLength, 0)
		calls := 1600
		if isProcessor(dev) && !testing.Short() {
			calls = 100_000
		}
		threaded.repeat(t, dev, 24)
		before, allocations := takeCensus(t), usageOf(dev).Allocations
		small.repeat(t, dev, calls)
		threaded.repeat(t, dev, 100)
		wantNoGrowth(t, before, calls/kindsOfCall)
		if usage := usageOf(dev); usage != (gpu.Usage{Allocations: allocations}) {
			t.Errorf("the device holds %+v, want only its first %d allocations", usage, allocations)
		}
	})
}

func TestOpeningAndClosingLeakNothing(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	onEachDevice(t, func(t *testing.T, dev *sinter.Device) {
		times := 200
		if isProcessor(dev) {
			// The workers then start and stop each time. An open GPU, though, keeps its driver from freeing what others leave.
			must(t, dev.Close())
			times = 1000
		}
		reopen(t, dev, 3)
		before := takeCensus(t)
		reopen(t, dev, times)
		wantNoGrowth(t, before, times)
	})
}

func residentKiB(b *testing.B) float64 {
	debug.FreeOSMemory()
	return float64(pages(b, residentField) * os.Getpagesize() / 1024)
}

// reportGrowth does a tenth of the work beforehand, to fill the caches and pools.
func reportGrowth(b *testing.B, times int, work func(times int)) {
	work(times / 10)
	before, resident := takeCensus(b), residentKiB(b)
	b.ResetTimer()
	work(times * b.N)
	b.StopTimer()
	after := takeCensus(b)
	b.ReportMetric(residentKiB(b)-resident, "RSS-KiB")
	b.ReportMetric(float64(after.objects-before.objects), "objects")
	b.ReportMetric(float64(after.goroutines-before.goroutines), "goroutines")
	b.ReportMetric(float64(after.threads-before.threads), "threads")
}

func BenchmarkGrowthOver100000Calls(b *testing.B) {
	onEachDevice(b, func(b *testing.B, dev *sinter.Device) {
		w := newWorkload(smallLength, 0)
		reportGrowth(b, 100_000, func(calls int) { w.repeat(b, dev, calls) })
	})
}

func BenchmarkGrowthOver1000Opens(b *testing.B) {
	onEachDevice(b, func(b *testing.B, dev *sinter.Device) {
		if isProcessor(dev) {
			must(b, dev.Close())
		}
		reportGrowth(b, 1000, func(times int) { reopen(b, dev, times) })
	})
}
