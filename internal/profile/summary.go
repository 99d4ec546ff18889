// Package profile turns what a program has recorded into a table, a trace and a page.
package profile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sinter-go/sinter/internal/roofline"
	"github.com/sinter-go/sinter/internal/runtime/record"
)

// A Summary is the totals of a run. Users read its JSON, so fields may only be added.
type Summary struct {
	Version int `json:"version"`
	Ranks   int `json:"ranks"`
	// Each is in order of time, the longest first. Other is the transfers, messages and compiling.
	Calls   []*Row `json:"calls"`
	Kernels []*Row `json:"kernels"`
	Other   []*Row `json:"other"`
	// Roofs are those of one processor or accelerator of each kind.
	Roofs map[string]*roofline.Roof `json:"roofs"`
	// Notes say what the profile lacks.
	Notes []string `json:"notes,omitempty"`
}

// A Row is one kind of work from one place. Where several members share it, the Count and
// the Seconds are those of the member with most, and the Bytes and the Flops are those of all.
type Row struct {
	Kind record.Kind `json:"kind"`
	// Device is its kind, with no number, except for a call.
	Device  string `json:"device"`
	Package string `json:"package,omitempty"`
	Func    string `json:"func,omitempty"`
	// At leads to a kernel's Loops.
	At    record.Line   `json:"at,omitzero"`
	Loops []record.Line `json:"loops,omitempty"`

	Count   int64   `json:"count"`
	Tiled   int64   `json:"tiled,omitempty"`
	Seconds float64 `json:"seconds"`
	Bytes   float64 `json:"bytes,omitempty"`
	Flops   float64 `json:"flops,omitempty"`
	// Uncounted is set if the data decides how much it does. Its Bytes are then a bound, and its Flops may be missing.
	Uncounted bool `json:"uncounted,omitempty"`
	// StandsIn is set if it ran because another launch could not.
	StandsIn bool `json:"stands_in,omitempty"`
	// Roofline is the share that it reached of the roof that binds it: Bound, which is "memory" or "arithmetic".
	Roofline float64 `json:"roofline,omitempty"`
	Bound    string  `json:"bound,omitempty"`

	single  bool
	members map[member]*record.Totals
}

type member struct {
	rank int
	hardware
}

type hardware struct{ host, device string }

// Summarise adds up the files of a run.
func Summarise(files []*record.File) *Summary {
	s, rows := &Summary{Version: 1, Roofs: map[string]*roofline.Roof{}}, map[string]*Row{}
	for _, f := range files {
		if s.Ranks = max(s.Ranks, f.Ranks); len(f.Events) >= record.MaxEvents {
			s.note("the trace holds only the first %d events of a process; the totals count all", record.MaxEvents)
		}
		for _, a := range f.Accounts {
			kind := a.Device
			if a.Kind != record.Call {
				kind, _, _ = strings.Cut(a.Device, ":")
			}
			key := fmt.Sprint(a.Kind, " ", kind, " ", a.Package, " ", a.Func, a.At, a.Loops, a.StandsIn)
			if rows[key] == nil {
				rows[key] = &Row{
					Kind: a.Kind, Device: kind, Package: a.Package, Func: a.Func, At: a.At, Loops: a.Loops, StandsIn: a.StandsIn,
					single: a.Single, members: map[member]*record.Totals{},
				}
			}
			rows[key].add(member{f.Rank, hardware{f.Host, a.Device}}, a)
		}
	}
	if len(files) > 1 && s.Ranks == 1 {
		s.note("the totals are of %d separate processes; to be one job, they would have to open a device such as mpi+cpu", len(files))
	}
	for _, key := range slices.Sorted(maps.Keys(rows)) {
		list := cmp.Or(map[record.Kind]*[]*Row{record.Call: &s.Calls, record.Kernel: &s.Kernels}[rows[key].Kind], &s.Other)
		*list = append(*list, rows[key])
	}
	for _, list := range [][]*Row{s.Calls, s.Kernels, s.Other} {
		slices.SortStableFunc(list, func(a, b *Row) int { return cmp.Compare(b.Seconds, a.Seconds) })
	}
	return s
}

func (s *Summary) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(s.Notes, text) {
		s.Notes = append(s.Notes, text)
	}
}

func (r *Row) add(m member, a record.Account) {
	t := cmp.Or(r.members[m], new(record.Totals))
	t.Count, t.Tiled, t.Nanoseconds = t.Count+a.Count, t.Tiled+a.Tiled, t.Nanoseconds+a.Nanoseconds
	t.Bytes, t.Footprint = t.Bytes+a.Bytes, t.Footprint+a.Footprint
	r.members[m], r.Uncounted, r.Bytes, r.Flops = t, r.Uncounted || a.Uncounted, r.Bytes+a.Bytes, r.Flops+a.Flops
	r.Count, r.Tiled, r.Seconds = max(r.Count, t.Count), max(r.Tiled, t.Tiled), max(r.Seconds, float64(t.Nanoseconds)/1e9)
}

// spread returns the processors or accelerators that a row ran on, and the usual size of its arrays on each.
func (r *Row) spread() (pieces []hardware, footprint float64) {
	for m, t := range r.members {
		if footprint += t.Footprint / max(t.Bytes, 1); !slices.Contains(pieces, m.hardware) {
			pieces = append(pieces, m.hardware)
		}
	}
	slices.SortFunc(pieces, func(a, b hardware) int { return cmp.Compare(a.device, b.device) })
	return pieces, footprint / float64(len(pieces))
}

// A Meter is roofline.Measure.
type Meter func(device string, footprints []float64) (*roofline.Roof, error)

// AddRoofs measures the devices on this host, and sets each kernel against them. Other hosts are taken to be alike.
func (s *Summary) AddRoofs(host string, measure Meter) {
	footprints, local := map[string][]float64{}, map[string]string{}
	for _, k := range s.Kernels {
		pieces, footprint := k.spread()
		footprints[k.Device] = append(footprints[k.Device], footprint)
		if at := slices.IndexFunc(pieces, func(h hardware) bool { return h.host == host }); at >= 0 {
			local[k.Device] = pieces[at].device
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(footprints)) {
		if local[kind] == "" {
			s.note("there is no roofline for %s, because the run was on another machine; make the report there", kind)
		} else if roof, err := measure(local[kind], footprints[kind]); err != nil {
			s.note("there is no roofline for %s: %v", kind, err)
		} else {
			s.Roofs[kind] = roof
		}
	}
	for _, k := range s.Kernels {
		if roof := s.Roofs[k.Device]; roof != nil && k.Seconds > 0 {
			k.setAgainst(roof)
		}
	}
}

func (r *Row) setAgainst(roof *roofline.Roof) {
	pieces, footprint := r.spread()
	seconds, peak := r.Seconds*float64(len(pieces)), roof.Flops
	if r.single {
		peak = roof.SingleFlops
	}
	r.Roofline, r.Bound = r.Bytes/seconds/roof.Bandwidth(footprint), "memory"
	if share := r.Flops / seconds / peak; share > r.Roofline {
		r.Roofline, r.Bound = share, "arithmetic"
	}
}

// seconds is the time that the shares are of: that of the calls, or of the work in them if the program ended inside one.
func (s *Summary) seconds() float64 { return max(secondsOf(s.Calls), secondsOf(s.Kernels)) }

func secondsOf(rows []*Row) (sum float64) {
	for _, r := range rows {
		sum += r.Seconds
	}
	return sum
}
