package par

import "unsafe"

// The compiler inlines the functions of scan.go, radixsort.go and mergesort.go in place of Scan, Sort and
// SortPairs, and gives its own answers to the questions below. Only tests run any of them as plain Go.

var pretendGPU bool

// onGPU reports whether the device wants many short runs of work, not a few long ones.
func onGPU() bool { return pretendGPU }

func sameStart[T any](a, b []T) bool { return unsafe.SliceData(a) == unsafe.SliceData(b) }

// overlap reports whether a and b share memory.
func overlap[A, B any](a []A, b []B) bool {
	p, q := uintptr(unsafe.Pointer(unsafe.SliceData(a))), uintptr(unsafe.Pointer(unsafe.SliceData(b)))
	return max(p, q) < min(p+uintptr(len(a))*unsafe.Sizeof(a[0]), q+uintptr(len(b))*unsafe.Sizeof(b[0]))
}

// cpuRuns is the most runs that an array is cut into on a CPU. It does not depend on the threads, so nor do float sums.
const cpuRuns = 64

// runLength returns how many of n elements one iteration takes, given what suits a GPU and the least that pays on a CPU.
func runLength(n int, gpu bool, gpuLength, cpuLeast int) int {
	if gpu {
		return gpuLength
	}
	return max(pieces(n, cpuRuns), min(n, cpuLeast), 1)
}

// pieces returns how many of the given length it takes to hold n elements.
func pieces(n, length int) int { return (n + length - 1) / length }
