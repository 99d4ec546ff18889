package report

import (
	"cmp"
	"fmt"
	"html"
	"math"
	"slices"
	"strings"
)

// againstPeers returns the workloads that a peer has run too, Sinter's best first.
func (r *Report) againstPeers() []Workload {
	workloads := slices.DeleteFunc(r.sinterWorkloads(), func(w Workload) bool { return w.EmptyLaunches > 0 || math.IsNaN(w.overPeer()) })
	slices.SortStableFunc(workloads, func(a, b Workload) int { return cmp.Compare(b.overPeer(), a.overPeer()) })
	return workloads
}

func (w Workload) overPeer() float64 { return w.speedUp(w.fastestPeer()) }

func (r *Report) headline() string {
	workloads := r.againstPeers()
	if len(workloads) < 2 {
		return ""
	}
	var ratios []float64
	for _, w := range workloads {
		ratios = append(ratios, w.overPeer())
	}
	worst := workloads[len(workloads)-1]
	return fmt.Sprintf("Over the fastest peer on %d workloads: geometric mean %s, least %s (%s)\n", len(workloads), times(geometricMean(ratios)), times(worst.overPeer()), worst.Name)
}

// Chart returns an SVG with a bar for each workload's speed-up over its fastest peer, on a logarithmic axis.
func (r *Report) Chart() string {
	const width, names, top, row, barHeight, perDoubling = 720, 120, 44, 18, 12, 88
	workloads := r.againstPeers()
	bottom := top + row*len(workloads)
	at := func(ratio float64) float64 {
		return names + perDoubling*(1+math.Log2(min(max(ratio, 0.5), 32))) - perDoubling/2
	}
	var svg strings.Builder
	add := func(format string, args ...any) { fmt.Fprintf(&svg, format+"\n", args...) }
	add(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="12" fill="#1d2330">`, width, bottom+28)
	add(`<rect width="100%%" height="100%%" fill="#fff"/>`)
	add(`<text x="12" y="24" font-size="14">%s</text>`, html.EscapeString(strings.TrimSpace(r.headline())))
	for ratio := 1.0; ratio <= 32; ratio *= 2 {
		add(`<path d="M%.0f %dV%d" stroke="#dde1e8"/><text x="%.0[1]f" y="%[4]d" text-anchor="middle">%[5]gx</text>`, at(ratio), top-4, bottom, bottom+16, ratio)
	}
	for i, w := range workloads {
		y, from, to := top+row*i, min(at(1), at(w.overPeer())), max(at(1), at(w.overPeer()))
		add(`<text x="%d" y="%d" text-anchor="end">%s</text>`, names, y+barHeight-2, html.EscapeString(w.Name))
		add(`<rect x="%.0f" y="%d" width="%.0f" height="%d" fill="#b4451f"/>`, from, y, to-from, barHeight)
		add(`<text x="%.0f" y="%d">%s <tspan fill="#5d6677">%s</tspan></text>`, to+6, y+barHeight-2, times(w.overPeer()), w.fastestPeer().Implementation)
	}
	add(`</svg>`)
	return svg.String()
}
