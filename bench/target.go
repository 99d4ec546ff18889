package main

import (
	"os"
	"strconv"
	"strings"

	"github.com/sinter-go/sinter"
)

// A target is a set of kinds of device. The kind decides the peers, the sizes, and how workers are handled.
type target uint8

const (
	onCPU target = 1 << iota
	onOpenCL
	onCUDA

	onAccelerators = onOpenCL | onCUDA
	onAll          = onCPU | onAccelerators
)

func (t target) has(kind target) bool { return t&kind != 0 }

func targetOf(device string) target {
	kind, _, _ := strings.Cut(strings.TrimPrefix(device, "mpi+"), ":")
	switch kind {
	case "opencl":
		return onOpenCL
	case "cuda":
		return onCUDA
	}
	return onCPU
}

// resolveDevice asks Sinter what the names that leave the choice to it stand for.
func resolveDevice(name string) (string, error) {
	if name != "" && name != "auto" {
		return name, nil
	}
	dev, err := sinter.Open(name)
	if err != nil {
		return "", err
	}
	return dev.String(), dev.Close()
}

// sameGPUEnv puts a peer on the GPU that a name such as "cuda:1" gives Sinter, or on the first of a group.
func sameGPUEnv(device string) []string {
	const variable = "CUDA_VISIBLE_DEVICES"
	_, members, _ := strings.Cut(device, ":")
	gpu, _, _ := strings.Cut(members, ",")
	index, err := strconv.Atoi(gpu)
	if err != nil {
		return nil
	}
	// Sinter counts among the visible ones.
	if visible := strings.Split(os.Getenv(variable), ","); visible[0] != "" && index >= 0 && index < len(visible) {
		gpu = visible[index]
	}
	return []string{variable + "=" + gpu}
}
