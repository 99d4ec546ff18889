//go:build linux

package endurance

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"testing"
	"time"
	"unsafe"

	"github.com/sinter-go/sinter"
)

// rivalVariable makes the test binary a rival, and holds its device and the length of its array.
const rivalVariable = "SINTER_TEST_RIVAL"

func TestMain(m *testing.M) {
	if settings := os.Getenv(rivalVariable); settings == "" {
		m.Run()
	} else if err := beRival(settings); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// beRival says that it is ready, waits for the end of its input, and then prints its launches per second.
func beRival(settings string) error {
	var name string
	var length int
	if _, err := fmt.Sscan(settings, &name, &length); err != nil {
		return err
	}
	dev, err := sinter.Open(name)
	if err != nil {
		return err
	}
	x := make([]int, length)
	if err := advanceOn(context.Background(), dev, x, 2); err != nil {
		return err
	}
	fmt.Println(0)
	if _, err := io.ReadAll(os.Stdin); err != nil {
		return err
	}
	// Calls are short, so that the count is of launches that have run, and not just been queued.
	steps, done, began := max(1, 1<<22/length, 8), 0, time.Now()
	for ; time.Since(began) < 700*time.Millisecond && err == nil; done += steps {
		err = advanceOn(context.Background(), dev, x, steps)
	}
	fmt.Println(float64(done) / time.Since(began).Seconds())
	return errors.Join(err, dev.Close())
}

// confineToTwoCores holds the calling goroutine's thread, and so the processes that it starts, to two cores.
// The thread ends with the goroutine.
func confineToTwoCores(b *testing.B) {
	runtime.LockOSThread()
	var cores [1024]byte
	affinity := func(call uintptr) {
		if _, _, errno := syscall.RawSyscall(call, 0, unsafe.Sizeof(cores), uintptr(unsafe.Pointer(&cores))); errno != 0 {
			b.Fatal(errno)
		}
	}
	affinity(syscall.SYS_SCHED_GETAFFINITY)
	allowed := 0
	for core := range 8 * len(cores) {
		if bit := byte(1) << (core % 8); allowed == 2 {
			cores[core/8] &^= bit
		} else if cores[core/8]&bit != 0 {
			allowed++
		}
	}
	affinity(syscall.SYS_SCHED_SETAFFINITY)
}

type rival struct {
	*exec.Cmd
	input  io.Closer
	output *bufio.Reader
}

func startRival(b *testing.B, settings string) rival {
	cmd := exec.CommandContext(b.Context(), os.Args[0])
	cmd.Env, cmd.Stderr = append(os.Environ(), rivalVariable+"="+settings, "GOMAXPROCS=2"), os.Stderr
	input, errInput := cmd.StdinPipe()
	output, errOutput := cmd.StdoutPipe()
	must(b, errors.Join(errInput, errOutput, cmd.Start()))
	r := rival{cmd, input, bufio.NewReader(output)}
	r.number(b)
	return r
}

func (r rival) number(b *testing.B) (n float64) {
	_, err := fmt.Fscanln(r.output, &n)
	must(b, err)
	return n
}

// throughput returns the launches per second of some rivals together.
func throughput(b *testing.B, count int, settings string) (total float64) {
	rivals := make([]rival, count)
	for i := range rivals {
		rivals[i] = startRival(b, settings)
	}
	for _, r := range rivals {
		must(b, r.input.Close())
	}
	for _, r := range rivals {
		total += r.number(b)
		must(b, r.Wait())
	}
	return total
}

// A ratio of 1 means that two processes together do as much as one does alone.
func BenchmarkTwoProcessesOnTwoCores(b *testing.B) {
	onEachDevice(b, func(b *testing.B, dev *sinter.Device) {
		// One array that fits a shared cache, where two do not, would measure the cache.
		for _, length := range []int{1 << 15, 1 << 18, 1 << 24} {
			b.Run(fmt.Sprint(length), func(b *testing.B) {
				confineToTwoCores(b)
				var alone, together float64
				for range b.N {
					alone += throughput(b, 1, fmt.Sprint(dev, " ", length))
					together += throughput(b, 2, fmt.Sprint(dev, " ", length))
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(1e6*float64(b.N)/alone, "µs/launch-alone")
				b.ReportMetric(together/alone, "together/alone")
			})
		}
	})
}
