//go:build !linux

package main

import (
	"os"
	"os/exec"
)

// Here idle workers are trusted to park their threads, and peak memory is not reported.
const canPause = false

func pause(*os.Process) error               { return nil }
func resume(*os.Process) error              { return nil }
func dieWithParent(*exec.Cmd)               {}
func peakMemory(*os.Process) (int64, error) { return 0, nil }
