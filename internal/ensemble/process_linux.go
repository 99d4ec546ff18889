package ensemble

import (
	"os"
	"os/exec"
	"syscall"
)

// setApart also has the instance end if the ensemble is killed.
func setApart(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// kill ends the instance's own children too. It may have ended already.
func kill(p *os.Process) { _ = syscall.Kill(-p.Pid, syscall.SIGKILL) }
