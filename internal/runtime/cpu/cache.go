package cpu

import (
	"math/bits"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
)

// usualCache stands in where the system does not say.
const usualCache = 32 << 20

// cacheBytes is the last-level cache that all the processors have between them.
var cacheBytes = sync.OnceValue(func() uint64 {
	if size := lastLevelCache("/sys/devices/system/cpu/cpu0/cache", runtime.NumCPU()); size > 0 {
		return size
	}
	return usualCache
})

// lastLevelCache reads Linux's description of one processor's caches, and returns 0 if there is none.
func lastLevelCache(dir string, processors int) (largest uint64) {
	read := func(name ...string) string {
		text, _ := os.ReadFile(filepath.Join(name...))
		return strings.TrimSpace(string(text))
	}
	levels, _ := filepath.Glob(filepath.Join(dir, "index*"))
	for _, level := range levels {
		kib, _ := strconv.ParseUint(strings.TrimSuffix(read(level, "size"), "K"), 10, 32)
		sharers := 0
		for word := range strings.SplitSeq(read(level, "shared_cpu_map"), ",") {
			mask, _ := strconv.ParseUint(word, 16, 64)
			sharers += bits.OnesCount64(mask)
		}
		largest = max(largest, kib<<10*uint64(ceilDiv(uint(processors), uint(max(sharers, 1)))))
	}
	return largest
}
