//go:build linux && (amd64 || arm64) && !sinter_nodrivers

package mpi

import (
	"errors"
	"fmt"
	"os"
	ossignal "os/signal"
	"strconv"
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/sinter-go/sinter/internal/runtime/dynlib"
)

// mailboxVariable tells a program the descriptor of its agent's mailbox.
const mailboxVariable = "SINTER_MPI_MAILBOX"

// Under a launcher this does not return: the process becomes the agent before package main has done anything.
func init() {
	l, launched := findLauncher()
	if descriptor, err := strconv.Atoi(os.Getenv(mailboxVariable)); err == nil {
		ownMailbox, err = mapMailbox(descriptor)
		errNoAgent = errors.Join(err, unix.Close(descriptor), os.Unsetenv(mailboxVariable))
	} else if launched {
		errNoAgent = fmt.Errorf("starting the rank's second process: %w", becomeAgent(l))
	} else if tasks := number("SLURM_STEP_NUM_TASKS"); tasks > 1 {
		errNoAgent = fmt.Errorf("srun started %d tasks with no means for MPI to join them; pass it --mpi=pmix or --mpi=pmi2", tasks)
	}
}

func mapMailbox(descriptor int) (*mailbox, error) {
	pages, err := unix.Mmap(descriptor, 0, int(unsafe.Sizeof(mailbox{})), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	return (*mailbox)(unsafe.Pointer(unsafe.SliceData(pages))), err
}

// becomeAgent returns only if the program cannot be started.
func becomeAgent(l launcher) error {
	// The descriptor is inherited under its own number, so that the launcher's keep theirs.
	descriptor, err := unix.MemfdCreate("sinter-mpi", 0)
	if err != nil {
		return err
	}
	defer func() { _ = unix.Close(descriptor) }()
	if err := unix.Ftruncate(descriptor, int64(unsafe.Sizeof(mailbox{}))); err != nil {
		return err
	}
	a := &agent{launcher: l}
	if a.box, err = mapMailbox(descriptor); err != nil {
		return err
	}
	path, err := os.Executable()
	if err != nil {
		return err
	}
	program, err := os.StartProcess(path, os.Args, &os.ProcAttr{
		Env:   append(os.Environ(), fmt.Sprint(mailboxVariable, "=", descriptor)),
		Files: []*os.File{os.Stdin, os.Stdout, os.Stderr}, Sys: &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL},
	})
	if err != nil {
		return err
	}
	// Launchers signal the whole process group, and what comes of that is the program's affair.
	ossignal.Notify(make(chan os.Signal, 1), unix.SIGINT, unix.SIGTERM, unix.SIGHUP, unix.SIGQUIT)
	go a.watch(program)
	a.serve()
	a.exit()
	return nil
}

func (a *agent) watch(program *os.Process) {
	const signalled = 128
	ended, err := program.Wait()
	if a.status = 1; err == nil {
		a.status = ended.ExitCode()
		if state := ended.Sys().(syscall.WaitStatus); state.Signaled() {
			a.status = signalled + int(state.Signal())
		}
	}
	a.exited.Store(true)
	a.box.ring()
}

// exit goes through the C library, because MPICH takes leave of its launcher in an exit handler.
func (a *agent) exit() {
	if libc, err := dynlib.Open("libc.so.6"); err == nil && a.api != nil {
		libc.Func("exit").Call(uintptr(a.status))
	}
	syscall.Exit(a.status)
}

// The operations of futex(2), between processes.
const (
	futexWait = iota
	futexWake
)

// sleep may return early, so its error says nothing.
func sleep(word *atomic.Uint32, seen uint32, while time.Duration) {
	limit := unix.NsecToTimespec(int64(while))
	_, _, _ = unix.Syscall6(unix.SYS_FUTEX, uintptr(unsafe.Pointer(word)), futexWait, uintptr(seen), uintptr(unsafe.Pointer(&limit)), 0, 0)
}

func wake(word *atomic.Uint32) {
	_, _, _ = unix.RawSyscall(unix.SYS_FUTEX, uintptr(unsafe.Pointer(word)), futexWake, 1)
}

func yield() { _, _, _ = unix.RawSyscall(unix.SYS_SCHED_YIELD, 0, 0, 0) }

// affinity names the cores that the process may use.
func affinity() string {
	var cores unix.CPUSet
	// Where it fails, every rank has the same empty set.
	_ = unix.SchedGetaffinity(0, &cores)
	return fmt.Sprint(cores)
}
