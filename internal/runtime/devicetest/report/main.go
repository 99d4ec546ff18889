// Command report says which tests will be skipped for want of software, which "go test" shows only with -v.
package main

import (
	"fmt"
	"os/exec"

	"github.com/sinter-go/sinter/internal/runtime/cuda"
	"github.com/sinter-go/sinter/internal/runtime/cudatest"
	"github.com/sinter-go/sinter/internal/runtime/mpitest"
	"github.com/sinter-go/sinter/internal/runtime/opencl"
)

func main() {
	if _, err := opencl.Devices(); err != nil {
		fmt.Println("SKIPPING the tests on opencl:", err)
	}
	if _, err := exec.LookPath("oclgrind"); err != nil {
		fmt.Println("SKIPPING the tests under Oclgrind: install oclgrind")
	}
	for _, launcher := range mpitest.Names() {
		if _, err := exec.LookPath(launcher); err != nil {
			fmt.Printf("SKIPPING the tests under %s: install it, or name others in %s\n", launcher, mpitest.LaunchersVariable)
		}
	}
	if _, err := cudatest.Environment(); err != nil {
		if _, errGPU := cuda.Devices(); errGPU != nil {
			fmt.Println("SKIPPING the tests on cuda:", err)
		} else {
			fmt.Println("SKIPPING the tests that need the CUDA test driver:", err)
		}
	}
}
