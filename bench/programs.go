package main

import (
	"cmp"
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
	"github.com/sinter-go/sinter/internal/compiler/technique"
)

// programs knows how to start each implementation of each workload.
type programs struct {
	opts       options
	self       string // this executable
	toolchains map[*peers.Peer]*peers.Toolchain
	built      map[peerProgram]string
	variants   map[technique.Set]string // copies of this executable, built without those
	notes      []string                 // each peer's version, or why it is absent or was left out
}

type peerProgram struct {
	peer   *peers.Peer
	folder string
}

func findPrograms(ctx context.Context, opts options) (*programs, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	p := &programs{opts: opts, self: self, toolchains: map[*peers.Peer]*peers.Toolchain{}, built: map[peerProgram]string{}, variants: map[technique.Set]string{}}
	for _, impl := range implementations {
		chosen := slices.Contains(opts.implementations, impl)
		if impl.peer == nil || !chosen && impl != bandwidthProbes[opts.target()].implementation {
			continue
		}
		toolchain, err := impl.peer.Find(ctx)
		if err != nil {
			p.notes = append(p.notes, fmt.Sprintf("%s: absent: %v", impl.name, err))
			continue
		}
		p.toolchains[impl.peer] = toolchain
		if chosen {
			p.notes = append(p.notes, fmt.Sprintf("%s: %s", impl.name, toolchain.Version))
		}
	}
	return p, nil
}

func (p *programs) has(impl implementation, w workload) bool {
	if impl == launchEach {
		return w.hasLaunchEach
	}
	return impl.peer == nil || p.built[peerProgram{impl.peer, w.folder}] != ""
}

// excuse notes the failure of a GPU's peer, which depends on a toolkit that differs from machine to machine and
// must not cost the other results. Any other failure it returns.
func (p *programs) excuse(impl implementation, err error) error {
	if err == nil || impl.peer == nil || p.opts.target() != onCUDA {
		return err
	}
	p.notes = append(p.notes, fmt.Sprintf("left out: %v", err))
	return nil
}

// build compiles every peer program that the run will start, on all cores, before any is timed.
func (p *programs) build(ctx context.Context) error {
	type job struct {
		impl         implementation
		folder, path string
		err          error
	}
	var jobs []job
	want := func(impl implementation, w workload) {
		j := job{impl: impl, folder: w.folder}
		if p.toolchains[impl.peer] != nil && impl.peer.Implements(w.folder) && !slices.Contains(jobs, j) {
			jobs = append(jobs, j)
		}
	}
	probe := bandwidthProbes[p.opts.target()]
	want(probe.implementation, probe.workload)
	for _, w := range p.opts.workloads {
		for _, impl := range p.opts.implementations {
			want(impl, w)
		}
	}

	notice := time.AfterFunc(time.Second, func() { log.Printf("building the peers into %s", p.opts.cacheDir) })
	defer notice.Stop()
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	var builds sync.WaitGroup
	for i := range jobs {
		j := &jobs[i]
		cores <- struct{}{}
		builds.Go(func() {
			j.path, j.err = p.toolchains[j.impl.peer].Build(ctx, j.folder, p.opts.cacheDir)
			<-cores
		})
	}
	builds.Wait()
	var errs []error
	for _, j := range jobs {
		p.built[peerProgram{j.impl.peer, j.folder}] = j.path
		errs = append(errs, p.excuse(j.impl, j.err))
	}
	return errors.Join(errs...)
}

func (p *programs) buildVariants(ctx context.Context) (err error) {
	for _, variant := range p.opts.variants {
		log.Printf("building Sinter without %s", variant.off)
		if p.variants[variant.off], err = buildVariant(ctx, variant.off, p.opts.cacheDir); err != nil {
			return err
		}
	}
	return nil
}

func (p *programs) command(ctx context.Context, impl implementation, w workload, s shape) *exec.Cmd {
	size, steps := strconv.Itoa(s.size), strconv.Itoa(s.steps)
	if impl.peer != nil {
		cmd := p.toolchains[impl.peer].Command(ctx, p.built[peerProgram{impl.peer, w.folder}], size, steps)
		if p.opts.target() == onCUDA {
			cmd.Env = append(cmd.Env, sameGPUEnv(p.opts.device)...)
		} else {
			cmd.Env = withOpenMPTuning(cmd.Env)
		}
		return cmd
	}
	cmd := exec.CommandContext(ctx, cmp.Or(p.variants[impl.off], p.self), workerCommand, "-workload", w.name, "-size", size, "-steps", steps)
	if impl != plainGo {
		cmd.Args = append(cmd.Args, "-twin", "-device", p.opts.device, fmt.Sprint("-launch-each=", impl == launchEach))
		setting := "SINTER_FUSION="
		if impl.name == report.FusionOff {
			setting += "off"
		}
		cmd.Env = slices.Concat(os.Environ(), w.sinterEnv, []string{setting})
	}
	return cmd
}

// withOpenMPTuning lets the user's own settings override the tuning, but not the number of threads.
func withOpenMPTuning(own []string) []string {
	env := []string{"OMP_PROC_BIND=spread", "OMP_PLACES=threads", "OMP_DYNAMIC=false"}
	if canPause {
		env = append(env, "OMP_WAIT_POLICY=active")
	}
	env = append(env, own...)
	return append(env, fmt.Sprintf("OMP_NUM_THREADS=%d", runtime.GOMAXPROCS(0)))
}
