package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/sinter-go/sinter/bench/peers"
	"github.com/sinter-go/sinter/bench/report"
)

// programs knows how to start each implementation of each workload.
type programs struct {
	opts       options
	self       string // this executable
	toolchains map[*peers.Peer]*peers.Toolchain
	built      map[peerProgram]string
}

type peerProgram struct {
	peer   *peers.Peer
	folder string
}

// findPrograms also returns a line for each chosen peer, with its version or why it is absent.
func findPrograms(ctx context.Context, opts options) (*programs, []string, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, nil, err
	}
	p := &programs{opts: opts, self: self, toolchains: map[*peers.Peer]*peers.Toolchain{}, built: map[peerProgram]string{}}
	var notes []string
	for _, impl := range implementations {
		chosen := slices.Contains(opts.implementations, impl)
		if impl.peer == nil || !chosen && impl != openMP { // the bandwidth probe needs OpenMP in any case
			continue
		}
		toolchain, err := impl.peer.Find(ctx)
		if err != nil {
			notes = append(notes, fmt.Sprintf("%s: absent: %v", impl.name, err))
			continue
		}
		p.toolchains[impl.peer] = toolchain
		if chosen {
			notes = append(notes, fmt.Sprintf("%s: %s", impl.name, toolchain.Version))
		}
	}
	return p, notes, nil
}

func (p *programs) has(impl implementation, w workload) bool {
	return impl.peer == nil || p.toolchains[impl.peer] != nil && impl.peer.Implements(w.folder)
}

// build compiles every peer program that the run will start, on all cores, before any is timed.
func (p *programs) build(ctx context.Context) error {
	var wanted []peerProgram
	want := func(impl implementation, w workload) {
		program := peerProgram{impl.peer, w.folder}
		if impl.peer != nil && p.has(impl, w) && !slices.Contains(wanted, program) {
			wanted = append(wanted, program)
		}
	}
	want(openMP, bandwidthProbe)
	for _, w := range p.opts.workloads {
		for _, impl := range p.opts.implementations {
			want(impl, w)
		}
	}

	notice := time.AfterFunc(time.Second, func() { log.Printf("building the peers into %s", p.opts.cacheDir) })
	defer notice.Stop()
	paths, errs := make([]string, len(wanted)), make([]error, len(wanted))
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	var builds sync.WaitGroup
	for i, program := range wanted {
		cores <- struct{}{}
		builds.Go(func() {
			paths[i], errs[i] = p.toolchains[program.peer].Build(ctx, program.folder, p.opts.cacheDir)
			<-cores
		})
	}
	builds.Wait()
	for i, program := range wanted {
		p.built[program] = paths[i]
	}
	return errors.Join(errs...)
}

func (p *programs) command(ctx context.Context, impl implementation, w workload) *exec.Cmd {
	s := p.opts.shapeOf(w)
	size, steps := strconv.Itoa(s.size), strconv.Itoa(s.steps)
	if impl.peer != nil {
		cmd := exec.CommandContext(ctx, p.built[peerProgram{impl.peer, w.folder}], size, steps)
		cmd.Env = openMPEnv()
		return cmd
	}
	cmd := exec.CommandContext(ctx, p.self, workerCommand, "-workload", w.name, "-size", size, "-steps", steps)
	if impl.name == report.Sinter {
		cmd.Args = append(cmd.Args, "-twin", "-device", p.opts.device)
		cmd.Env = append(os.Environ(), w.sinterEnv...)
	}
	return cmd
}

// openMPEnv lets the user's own settings override the tuning, but not the number of threads.
func openMPEnv() []string {
	env := []string{"OMP_PROC_BIND=spread", "OMP_PLACES=threads", "OMP_DYNAMIC=false"}
	if canPause {
		env = append(env, "OMP_WAIT_POLICY=active")
	}
	env = append(env, os.Environ()...)
	return append(env, fmt.Sprintf("OMP_NUM_THREADS=%d", runtime.GOMAXPROCS(0)))
}
