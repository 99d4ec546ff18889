package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
)

// A process is a running worker. One that computes on the CPU is stopped between requests, where
// the system allows that, so that neither its spinning threads nor its garbage collector disturb
// another's turn.
type process struct {
	cmd      *exec.Cmd
	onCPU    bool
	requests io.WriteCloser
	output   io.Closer
	replies  *bufio.Reader
}

func startProcess(cmd *exec.Cmd, t target) (*process, error) {
	cmd.Stderr = os.Stderr
	dieWithParent(cmd)
	requests, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	replies, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &process{cmd: cmd, onCPU: t == onCPU, requests: requests, output: replies, replies: bufio.NewReader(replies)}, nil
}

// errWorkerEnded leaves the cause to the worker's own message and to the exit status from close.
var errWorkerEnded = errors.New("the worker ended early")

func (p *process) ask(request string) ([]float64, error) {
	if err := p.signal(resume); err != nil {
		return nil, err
	}
	if _, err := fmt.Fprintln(p.requests, request); err != nil {
		return nil, errWorkerEnded
	}
	reply, err := p.replies.ReadString('\n')
	if err != nil {
		return nil, errWorkerEnded
	}
	if err := p.signal(pause); err != nil {
		return nil, err
	}
	var numbers []float64
	for field := range strings.FieldsSeq(reply) {
		number, err := strconv.ParseFloat(field, 64)
		if err != nil {
			return nil, fmt.Errorf("bad reply to %q: %w", request, err)
		}
		numbers = append(numbers, number)
	}
	return numbers, nil
}

func (p *process) signal(send func(*os.Process) error) error {
	if !p.onCPU {
		return nil
	}
	return send(p.cmd.Process)
}

// peakMemory is 0 for a worker whose arrays are on an accelerator, since the host's memory says nothing of them.
func (p *process) peakMemory() (int64, error) {
	if !p.onCPU {
		return 0, nil
	}
	return peakMemory(p.cmd.Process)
}

// kill also stops listening, because a child of the worker may hold its output open.
func (p *process) kill() {
	_ = p.cmd.Process.Kill() // it may have ended already
	_ = p.output.Close()
}

func (p *process) close() error {
	return errors.Join(p.requests.Close(), p.signal(resume), p.cmd.Wait())
}
