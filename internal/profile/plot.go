package profile

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/sinter-go/sinter/internal/roofline"
)

// The edges of a plot's frame, in the units of the page's SVG.
const frameLeft, frameRight, frameTop, frameBottom = 64.0, 700.0, 16.0, 340.0

// A plot is the roofline of one kind of device, with logarithmic axes.
type plot struct {
	Device         string
	XTicks, YTicks []tick
	Roofs          []roofLine
	Dots           []dot
	// Unplotted counts the kernels that have no place in it, since they do no arithmetic that can be counted.
	Unplotted int
}

type tick struct {
	At    float64
	Label string
}

type roofLine struct {
	// The line rises from the first point to the second, and goes on level.
	X1, Y1, X2, Y2 float64
	Label          string
	IsMemory       bool
}

type dot struct {
	X, Y, Radius float64
	Kernel       int
	Title        string
}

// An axis covers whole powers of ten.
type axis struct{ least, most, from, to float64 }

func (a *axis) include(x float64) {
	a.least, a.most = min(a.least, math.Floor(math.Log10(x/1.2))), max(a.most, math.Ceil(math.Log10(x*1.2)))
}

func (a *axis) at(x float64) float64 {
	return math.Round(a.from + (a.to-a.from)*(math.Log10(x)-a.least)/(a.most-a.least))
}

func (a *axis) ticks() (ticks []tick) {
	for power := a.least; power <= a.most; power++ {
		x := math.Pow10(int(power))
		ticks = append(ticks, tick{a.at(x), strconv.FormatFloat(x, 'g', -1, 64)})
	}
	return ticks
}

func (s *Summary) plot(kind string, roof *roofline.Roof) plot {
	type point struct {
		number          int
		intensity, rate float64
	}
	p, peak := plot{Device: kind}, roof.Flops/1e9
	var points []point
	for i, k := range s.Kernels {
		if pieces, _ := k.spread(); k.Device != kind {
			continue
		} else if k.Flops == 0 || k.Bytes == 0 || k.Seconds == 0 {
			p.Unplotted++
		} else if points = append(points, point{i + 1, k.Flops / k.Bytes, k.Flops / k.Seconds / 1e9 / float64(len(pieces))}); k.single {
			peak = roof.SingleFlops / 1e9
		}
	}
	x, y := axis{-1, 1, frameLeft, frameRight}, axis{math.Inf(1), math.Inf(-1), frameBottom, frameTop}
	x.include(peak * 1e9 / roof.Memory())
	y.include(peak)
	for _, pt := range points {
		x.include(pt.intensity)
		y.include(pt.rate)
	}
	left := math.Pow10(int(x.least))
	y.include(left * roof.Memory() / 1e9)
	addRoof := func(bandwidth float64, source string) {
		bend := max(peak/bandwidth, left)
		label := fmt.Sprintf("%s GB/s %s, up to %s GFLOP/s", threeDigits(bandwidth), source, threeDigits(peak))
		p.Roofs = append(p.Roofs, roofLine{x.at(left), y.at(min(left*bandwidth, peak)), x.at(bend), y.at(peak), label, len(p.Roofs) == 0})
	}
	if addRoof(roof.Memory()/1e9, "from memory"); roof.Best() > 1.2*roof.Memory() {
		addRoof(roof.Best()/1e9, "from the caches")
	}
	for _, pt := range points {
		k := s.Kernels[pt.number-1]
		p.Dots = append(p.Dots, dot{x.at(pt.intensity), y.at(pt.rate), math.Round(7 + 7*math.Sqrt(k.Seconds/s.seconds())), pt.number, title(k.Func, k.At)})
	}
	// The longest are drawn last, on top.
	slices.Reverse(p.Dots)
	p.XTicks, p.YTicks = x.ticks(), y.ticks()
	return p
}
