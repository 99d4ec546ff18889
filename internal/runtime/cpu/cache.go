package cpu

import (
	"cmp"
	"math/bits"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"

	"github.com/sinter-go/sinter/internal/runtime/launch"
	"github.com/sinter-go/sinter/internal/runtime/tile"
)

// The usual sizes stand in where the system does not say.
const usualCache, usualOwnCache = 32 << 20, 512 << 10

type cacheSizes struct {
	// last is the last-level cache that all the processors have between them, and own one processor's part of the second.
	last, own uint64
}

var systemCaches = sync.OnceValue(func() cacheSizes {
	found := readCaches("/sys/devices/system/cpu/cpu0/cache", runtime.NumCPU())
	return cacheSizes{cmp.Or(found.last, usualCache), cmp.Or(found.own, usualOwnCache)}
})

// ofThread returns what each of so many threads can count on. Other programs use the last level too, more so in a virtual machine.
func (c cacheSizes) ofThread(threads int, place *launch.Place) tile.Caches {
	const mostShared = 6 << 20
	own, scale := float64(min(c.own, c.last/4)), 1.0
	if place != nil && place.Tiles != 0 {
		scale = place.Tiles
	}
	return tile.Caches{Own: scale * own, Shared: scale * max(own, min(float64(c.last)/float64(2*threads), mostShared))}
}

// readCaches reads Linux's description of one processor's caches. A size that it lacks is 0.
func readCaches(dir string, processors int) (c cacheSizes) {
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
		c.last = max(c.last, kib<<10*uint64(ceilDiv(uint(processors), uint(max(sharers, 1)))))
		if read(level, "level") == "2" {
			c.own = kib << 10 / uint64(max(sharers, 1))
		}
	}
	return c
}
