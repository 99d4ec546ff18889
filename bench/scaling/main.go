// Command scaling measures MPI ranks of one thread each: against one rank, and against a stencil in C and MPI.
package main

import (
	"bytes"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

//go:embed peer/heat.c
var peerSource []byte

var (
	launcher = flag.String("mpiexec", "mpiexec", "the launcher, with its options")
	compiler = flag.String("mpicc", "mpicc", "the C compiler that goes with it")
	ranks    = flag.Int("ranks", 2, "how many ranks to time")
	runs     = flag.Int("runs", 5, "how often to start each contestant")
	work     = flag.String("rank", "", "be a rank that does this `work`")
	size     = flag.Int("n", 0, "its size")
	steps    = flag.Int("steps", 0, "its steps")
)

func main() {
	log.SetFlags(0)
	run := compare
	if flag.Parse(); *work != "" {
		run = func() error { return runRank(*work, *size, *steps) }
	}
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

// An outcome has the seconds and the memory of the worst rank.
type outcome struct {
	seconds, kilobytes float64
	sum                uint64
}

type contestant struct {
	ranks   int
	command []string
}

func (c contestant) run() (worst outcome, err error) {
	words := append(append(strings.Fields(*launcher), "-n", fmt.Sprint(c.ranks)), c.command...)
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "GOMAXPROCS=1"), os.Stderr
	out, err := cmd.Output()
	for line := range bytes.Lines(out) {
		var o outcome
		if _, errLine := fmt.Sscan(string(line), &o.seconds, &o.sum, &o.kilobytes); errLine != nil {
			return o, fmt.Errorf("%s printed %q", words, line)
		}
		worst = outcome{max(worst.seconds, o.seconds), max(worst.kilobytes, o.kilobytes), o.sum}
	}
	return worst, err
}

// race runs contestants in turn, and returns the fastest run of each.
func race(times int, all ...contestant) ([]outcome, error) {
	best := make([]outcome, len(all))
	for run := range times {
		for i, c := range all {
			o, err := c.run()
			if err != nil {
				return nil, err
			} else if run == 0 || o.seconds < best[i].seconds {
				best[i] = o
			}
			if o.sum != best[0].sum {
				return nil, fmt.Errorf("%v gives %d, and %v gives %d", c, o.sum, all[0], best[0].sum)
			}
		}
	}
	return best, nil
}

func compare() (err error) {
	folder, err := os.MkdirTemp("", "sinter-scaling")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	peer := filepath.Join(folder, "heat")
	build := exec.Command(*compiler, "-O3", "-march=native", "-ffp-contract=off", fmt.Sprint("-DROUNDS=", rounds), "-o", peer, "-xc", "-")
	if build.Stdin, build.Stderr = bytes.NewReader(peerSource), os.Stderr; build.Run() != nil {
		return fmt.Errorf("%s does not build the peer; set -mpicc", *compiler)
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	ours := func(ranks int, work string, n, steps int) contestant {
		return contestant{ranks, []string{self, "-rank", work, "-n", fmt.Sprint(n), "-steps", fmt.Sprint(steps)}}
	}
	for _, work := range []string{"orbits", "heat"} {
		const n, steps = 700, 20
		want, _ := once(nil, work, n, steps)
		if got, err := ours(*ranks, work, n, steps).run(); err != nil {
			return err
		} else if got.sum != want {
			return fmt.Errorf("%s gives %d, and plain Go %d", work, got.sum, want)
		}
	}
	fmt.Printf("| Work | 1 rank, ms | %[1]d ranks, ms | Speed-up | C on %[1]d ranks, ms | Speed against C |\n|---|---|---|---|---|---|\n", *ranks)
	o, err := race(*runs, ours(1, "orbits", 1<<16, 10000), ours(*ranks, "orbits", 1<<16, 10000))
	if err != nil {
		return err
	}
	fmt.Printf("| orbits | %.0f | %.0f | %.2fx | | |\n", 1e3*o[0].seconds, 1e3*o[1].seconds, o[0].seconds/o[1].seconds)
	for _, grid := range [][2]int{{512, 2000}, {1024, 1000}, {2048, 200}, {4096, 100}} {
		n, steps := grid[0], grid[1]
		if o, err = race(*runs, ours(1, "heat", n, steps), ours(*ranks, "heat", n, steps), contestant{*ranks, []string{peer, fmt.Sprint(n), fmt.Sprint(steps)}}); err != nil {
			return err
		}
		fmt.Printf("| heat, %d², %d steps | %.0f | %.0f | %.2fx | %.0f | %.2fx |\n", n, steps, 1e3*o[0].seconds, 1e3*o[1].seconds, o[0].seconds/o[1].seconds, 1e3*o[2].seconds, o[2].seconds/o[1].seconds)
	}
	fmt.Println("\n| Grids | Peak of 1 rank, MB | Highest of 4 ranks, MB | Share |\n|---|---|---|---|")
	for _, n := range []int{4096, 6000, 8200} {
		if o, err = race(1, ours(1, "heat", n, 10), ours(4, "heat", n, 10)); err != nil {
			return err
		}
		fmt.Printf("| %d² | %.0f | %.0f | %.0f%% |\n", n, o[0].kilobytes/1e3, o[1].kilobytes/1e3, 100*o[1].kilobytes/o[0].kilobytes)
	}
	return nil
}
