//go:build linux

package endurance

import (
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/sinter-go/sinter/internal/runtime/gpu"
)

// A census counts what the process holds.
type census struct {
	goroutines, threads, files, objects, mappings int
	// dataPages shows a driver's large buffers, whose mappings merge, also if they are never touched.
	dataPages int
}

func entries(t testing.TB, folder string) []os.DirEntry {
	t.Helper()
	all, err := os.ReadDir(folder)
	must(t, err)
	return all
}

func readProc(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile("/proc/self/" + name)
	must(t, err)
	return string(text)
}

// The fields of /proc/self/statm.
const residentField, dataField = 1, 5

func pages(t testing.TB, field int) int {
	t.Helper()
	count, err := strconv.Atoi(strings.Fields(readProc(t, "statm"))[field])
	must(t, err)
	return count
}

func takeCensus(t testing.TB) census {
	t.Helper()
	// The second collection empties what sync.Pool has set aside.
	runtime.GC()
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return census{
		dataPages:  pages(t, dataField),
		goroutines: runtime.NumGoroutine(), objects: int(memory.HeapObjects),
		threads: len(entries(t, "/proc/self/task")), files: len(entries(t, "/proc/self/fd")), mappings: strings.Count(readProc(t, "maps"), "\n"),
	}
}

// wantNoGrowth allows what Go's scheduler may add at any time and never frees: a few threads, and records of goroutines.
// One leak in each of the repeats is always more than that.
func wantNoGrowth(t testing.TB, before census, repeats int) {
	t.Helper()
	eventually(t, func() string {
		now := takeCensus(t)
		threads := max(now.threads-before.threads, 0)
		// The heaps and stacks grow by far less than this many staging buffers.
		buffers := (now.dataPages - before.dataPages) / (gpu.StagingBytes / os.Getpagesize())
		if now.goroutines > before.goroutines || now.files > before.files || threads > 8 || buffers > 50 ||
			now.objects > before.objects+50+repeats/2+10*threads || now.mappings > before.mappings+60+6*threads {
			return fmt.Sprintf("the process has grown from %+v to %+v", before, now)
		}
		return ""
	})
}
