//go:build !linux

package ensemble

import (
	"os"
	"os/exec"
)

func setApart(*exec.Cmd) {}

// kill may find that the instance has ended already.
func kill(p *os.Process) { _ = p.Kill() }
