package roofline

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/sinter-go/sinter/internal/runtime/gpu"
)

// multiplyAddKernel takes a number of rounds, and an address that it never stores to, which the compiler cannot know.
const multiplyAddKernel = `
KERNEL(2) {
	const %[1]s rate = (%[1]s)0.5, step = (%[1]s)THREAD;
	%[1]s x[%[2]d], sum = 0;
	UNROLLED for (int i = 0; i < %[2]d; i++) x[i] = (%[1]s)i;
	for (u32 round = (u32)ARGUMENT(0); round > 0; round--) {
		UNROLLED for (int i = 0; i < %[2]d; i++) x[i] = fma(x[i], rate, step);
	}
	UNROLLED for (int i = 0; i < %[2]d; i++) sum += x[i];
	if (sum < 0) WORD(ARGUMENT(1), 0) = 1;
}
`

// ofAccelerator closes the driver.
func (r *Roof) ofAccelerator(d gpu.Driver) (err error) {
	defer func() { err = errors.Join(err, d.Close()) }()
	if err := d.Enter(); err != nil {
		return err
	}
	defer d.Leave()
	most := min(mostSize, d.Info().MaxAllocation, d.Info().Memory/2)
	at, err := d.Allocate(most)
	if err != nil {
		return err
	}
	for size := range r.Bandwidths {
		half := min(uint64(size), most) / 2
		rate, err := bestRate(func(times int) (err error) {
			for range times {
				err = cmp.Or(err, d.Copy(at, at+gpu.Address(half), half))
			}
			return cmp.Or(err, d.Wait())
		})
		if r.Bandwidths[size] = rate * float64(2*half); err != nil {
			return err
		}
	}
	if r.Flops, err = peakOf(d, "f64", at); err == nil {
		r.SingleFlops, err = peakOf(d, "f32", at)
	}
	return err
}

func peakOf(d gpu.Driver, number string, spare gpu.Address) (float64, error) {
	const chains, groupsPerUnit, mostThreads = 16, 8, 256
	k, _, err := d.Compile(gpu.Program(d.Info().Dialect, fmt.Sprintf(multiplyAddKernel, number, chains)))
	if err != nil {
		return 0, err
	}
	groups, threads := groupsPerUnit*d.Info().Units, min(k.MaxThreads(), mostThreads)
	rate, err := bestRate(func(times int) error {
		return cmp.Or(k.Launch(groups, threads, 0, []uint64{uint64(times), uint64(spare)}), d.Wait())
	})
	return rate * 2 * chains * float64(groups*threads), err
}
