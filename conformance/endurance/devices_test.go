//go:build linux

package endurance

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/internal/runtime/cuda"
	"github.com/sinter-go/sinter/internal/runtime/cudatest"
	"github.com/sinter-go/sinter/internal/runtime/device"
	"github.com/sinter-go/sinter/internal/runtime/devicetest"
	"github.com/sinter-go/sinter/internal/runtime/testenv"
)

// A runner is a test or a benchmark.
type runner[T any] interface {
	testing.TB
	Run(string, func(T)) bool
}

// onEachDevice has only one device open at a time, so that what is counted is that device's.
func onEachDevice[T runner[T]](t T, test func(T, *sinter.Device)) {
	for _, name := range devicetest.Names {
		if devicetest.Wanted(name) {
			t.Run(name, func(t T) { test(t, open(t, name)) })
		}
	}
}

func open(t testing.TB, name string) *sinter.Device {
	t.Helper()
	if strings.Contains(name, "cuda") {
		if _, err := cuda.Devices(); err != nil {
			cudatest.Use(t)
		}
	}
	dev, err := sinter.Open(name)
	if err != nil && name == "opencl" {
		testenv.Missing(t, err.Error())
	}
	must(t, err)
	t.Cleanup(func() { must(t, dev.Close()) })
	return dev
}

func isProcessor(dev *sinter.Device) bool { return len((*device.Handle)(dev).Device().GPUs) == 0 }

// isTestDriver reports whether kernels run on a simulator, whose times say nothing about a GPU's.
func isTestDriver(dev *sinter.Device) bool {
	return strings.Contains(dev.String(), "cuda") && os.Getenv("SINTER_CUDA_LIBRARY") != ""
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// patience only turns a hang into a message. It is no target.
const patience = 30 * time.Second

// eventually waits until problem has nothing to say.
func eventually(t testing.TB, problem func() string) {
	t.Helper()
	deadline := time.Now().Add(patience)
	for text := problem(); text != ""; text = problem() {
		if time.Now().After(deadline) {
			t.Fatal(text)
		}
		time.Sleep(time.Millisecond)
	}
}

// start runs a call in a goroutine of its own, and returns a function that waits for its error.
func start(t testing.TB, call func() error) (wait func() error) {
	ended := make(chan error, 1)
	go func() { ended <- call() }()
	return func() error {
		t.Helper()
		select {
		case err := <-ended:
			return err
		case <-time.After(patience):
			t.Fatal("the call does not return")
			return nil
		}
	}
}
