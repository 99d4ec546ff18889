// Vlasov solves the Vlasov-Poisson equations in two dimensions of space and two of velocity, and measures
// the Landau damping of a ripple against linear theory.
//
//	sinter run ./examples/vlasov -plot energy.png -npy f.npy
//	sinter run ./examples/vlasov -ky 0 -amplitude 0.001
//
// The loops are in plasma.go and shift.go.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/examples/internal/demo"
)

const (
	minCells, minSpeeds = 6, 16
	// maxPoints keeps the two copies of f within 4 GiB.
	maxPoints = 1 << 28
	maxSide   = 4096
)

type options struct {
	nx, nv            int
	dt, time          float64
	ripple            ripple
	plot, npy, energy string
}

func main() { demo.Main("vlasov", defineFlags(flag.CommandLine)) }

func defineFlags(flags *flag.FlagSet) *options {
	var o options
	flags.IntVar(&o.nx, "nx", 16, "`points` along x and along y")
	flags.IntVar(&o.nv, "nv", 64, "`points` along each velocity, from -9 to 9")
	flags.Float64Var(&o.dt, "dt", 0.1, "time `step`")
	flags.Float64Var(&o.time, "time", 18, "`duration` to simulate")
	flags.Float64Var(&o.ripple.amplitude, "amplitude", 0.05, "`size` of the ripple, which scales f by 1 + size·cos(kx·x)·cos(ky·y)")
	flags.Float64Var(&o.ripple.kx, "kx", 0.5, "`wavenumber` of the ripple along x")
	flags.Float64Var(&o.ripple.ky, "ky", 0.5, "`wavenumber` of the ripple along y; 0 gives a plane wave")
	flags.StringVar(&o.plot, "plot", "", "`file` (.png, .svg or .pdf) for a plot of the field's energy against theory")
	flags.StringVar(&o.npy, "npy", "", "NumPy `file` for the final f[x, y, vx, vy]")
	flags.StringVar(&o.energy, "energy", "", "NumPy `file` for rows of time and field energy")
	return &o
}

func within(name string, value, least, most float64) error {
	if !(least <= value && value <= most) {
		return fmt.Errorf("%s is %v, but must be from %v to %v", name, value, least, most)
	}
	return nil
}

func (o options) Validate() error {
	for _, err := range []error{
		demo.InRange("nx", o.nx, minCells, maxSide),
		demo.InRange("nv", o.nv, minSpeeds, maxSide),
		within("-dt", o.dt, 0.001, 0.5),
		within("-time", o.time, o.dt, 1000),
		within("-amplitude", o.ripple.amplitude, 1e-9, 1),
		within("-kx", o.ripple.kx, 0, maxWavenumber),
		within("-ky", o.ripple.ky, 0, maxWavenumber),
		within("the wavenumber that -kx and -ky make", o.ripple.wavenumber(), minWavenumber, maxWavenumber),
	} {
		if err != nil {
			return err
		}
	}
	if side := int64(o.nx) * int64(o.nv); side*side > maxPoints {
		return fmt.Errorf("-nx %d and -nv %d make %d points, but at most %d are allowed", o.nx, o.nv, side*side, maxPoints)
	}
	return o.checkOutputs()
}

func (o options) Run(ctx context.Context, dev *sinter.Device) (report string, err error) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	p, steps := newPlasma(o.nx, o.nv, o.ripple), int(math.Round(o.time/o.dt))

	bar := newProgressBar(steps)
	start := time.Now()
	h, err := p.evolve(ctx, dev, steps, o.dt, func() { _ = bar.Add(1) })
	elapsed := time.Since(start)
	_ = bar.Clear() // a bar that cannot be drawn is no reason to lose the run
	if err != nil || dev.Rank() > 0 {
		return "", err
	}
	for _, out := range o.outputs() {
		err = errors.Join(err, out.save(p, h))
	}
	if err != nil {
		return "", err
	}

	theory := landauWave(o.ripple.wavenumber())
	return fmt.Sprintf("grid: %[1]d x %[1]d x %[2]d x %[2]d\nsteps: %d\nwavenumber: %.4f\n%slinear theory's damping: %.5f\n"+
		"linear theory's oscillation: %.5f\ndevice: %v\nSinter time: %.4g s\n",
		o.nx, o.nv, steps, o.ripple.wavenumber(), describe(h.peaks()), theory.rate, theory.frequency, dev, elapsed.Seconds()), nil
}

func newProgressBar(steps int) *progressbar.ProgressBar {
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return progressbar.DefaultSilent(int64(steps))
	}
	return progressbar.NewOptions(steps, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription("steps"),
		progressbar.OptionShowCount(), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
}

func describe(p peaks) string {
	if len(p.times) < minPeaks {
		return fmt.Sprintf("no fit: it needs %d evenly falling peaks of the energy after time %d; try a longer -time, a larger -nv or a smaller -amplitude\n",
			minPeaks, settlingTime)
	}
	measured := p.fit()
	return fmt.Sprintf("rate: %.5f\nfrequency: %.5f\npeaks fitted: %d, from time %.1f to %.1f\n",
		measured.rate, measured.frequency, len(p.times), p.times[0], p.times[len(p.times)-1])
}
