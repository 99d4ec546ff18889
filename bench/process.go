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

// A process is a running worker. Between requests it is stopped, where the system allows that, so
// that neither its spinning threads nor its garbage collector disturb another's turn.
type process struct {
	cmd      *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
}

func startProcess(cmd *exec.Cmd) (*process, error) {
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
	return &process{cmd: cmd, requests: requests, replies: bufio.NewReader(replies)}, nil
}

// errWorkerEnded leaves the cause to the worker's own message and to the exit status from close.
var errWorkerEnded = errors.New("the worker ended early")

func (p *process) ask(request string) ([]float64, error) {
	if err := resume(p.cmd.Process); err != nil {
		return nil, err
	}
	if _, err := fmt.Fprintln(p.requests, request); err != nil {
		return nil, errWorkerEnded
	}
	reply, err := p.replies.ReadString('\n')
	if err != nil {
		return nil, errWorkerEnded
	}
	if err := pause(p.cmd.Process); err != nil {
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

func (p *process) close() error {
	return errors.Join(p.requests.Close(), resume(p.cmd.Process), p.cmd.Wait())
}
