package hub

import (
	"fmt"
	"os"
	"strings"
)

// hostIsFull reports whether under a quarter of the memory is left, in the machine or in this process's control group.
// Only Linux says.
func hostIsFull() bool {
	number := func(file, key string) (n uint64) {
		text, _ := os.ReadFile(file)
		_, after, _ := strings.Cut("\n"+string(text), "\n"+key)
		_, _ = fmt.Sscan(after, &n)
		return n
	}
	limit := number("/sys/fs/cgroup/memory.max", "")
	return 4*number("/proc/meminfo", "MemAvailable:") < number("/proc/meminfo", "MemTotal:") ||
		limit > 0 && number("/sys/fs/cgroup/memory.stat", "anon ") > limit/4*3
}
