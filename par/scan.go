package par

import "math/bits"

const (
	gpuScanRun = 32
	cpuScanRun = 1 << 15
	// shortScan is the length up to which one thread is done before more launches could start.
	shortScan = 128
)

// scanInParallel sums runs of src, scans those sums, and then scans each run from where it starts.
func scanInParallel[T Number](dst, src []T) (total T) {
	n, inPlace := len(src), sameStart(dst, src)
	if len(dst) < n || !inPlace && overlap(dst[:n], src) {
		return Scan(dst, src)
	}
	starts, length := startsOfRuns(src, onGPU())
	// The total is a reduction, so that the host need not read an array for it.
	finish := func(run int, sum T) {
		if run == len(starts)-1 {
			total += sum
		}
	}
	if inPlace {
		scanRuns(src, src, starts, length, finish)
	} else {
		scanRuns(dst[:n], src, starts, length, finish)
	}
	return total
}

// scanInPlace is for callers that need no total, and so need not wait for the device.
func scanInPlace[T Number](x []T, gpu bool) {
	starts, length := startsOfRuns(x, gpu)
	scanRuns(x, x, starts, length, func(int, T) {})
}

// startsOfRuns cuts x into runs, and returns the sum of all that comes before each.
func startsOfRuns[T Number](x []T, gpu bool) (starts []T, length int) {
	length = runLength(len(x), gpu, gpuScanRun, cpuScanRun)
	if len(x) <= shortScan {
		length = shortScan
	}
	sums := make([]T, pieces(len(x), length))
	if len(sums) > 1 {
		sumRuns(sums, x, length)
		scanSums(sums)
	}
	return sums, length
}

// scanSums is the second level. Its runs are about as long as they are many, because one thread scans their sums.
func scanSums[T Number](x []T) {
	length := max(1<<(bits.Len(uint(len(x)))/2), shortScan)
	sums := make([]T, pieces(len(x), length))
	if len(sums) > 1 {
		sumRuns(sums, x, length)
		for run := range N(1) {
			all := sums[run*len(sums):]
			Scan(all, all)
		}
	}
	scanRuns(x, x, sums, length, func(int, T) {})
}

// sumRuns leaves out the last run, which may be short, and which nothing comes after.
func sumRuns[T Number](sums, x []T, length int) {
	for run := range N(len(sums) - 1) {
		var sum T
		for j := range N(length) {
			sum += x[run*length+j]
		}
		sums[run] = sum
	}
}

func scanRuns[T Number](dst, src, starts []T, length int, finish func(run int, sum T)) {
	for run := range N(len(starts)) {
		sum := starts[run]
		for j := range length {
			i := run*length + j
			if i >= len(src) {
				break
			}
			dst[i], sum = sum, sum+src[i]
		}
		finish(run, sum)
	}
}
