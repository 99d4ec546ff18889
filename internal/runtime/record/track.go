package record

import (
	"cmp"

	"github.com/sinter-go/sinter/internal/runtime/launch"
)

// A Track records the work of one device, from any goroutine. It is nil when profiling is off, and its methods then do nothing.
type Track struct {
	log    *log
	device string
}

// Open returns the track of a device with a name.
func Open(device string) (*Track, error) {
	if !IsOn() {
		return nil, nil
	}
	l, err := openLog()
	if err != nil {
		return nil, err
	}
	return &Track{l, device}, nil
}

// SetRank says which of a job's processes this is.
func (t *Track) SetRank(rank, ranks int) {
	if t != nil {
		t.log.lock.Lock()
		defer t.log.lock.Unlock()
		t.log.describe(rank, ranks)
	}
}

// Start returns the time, unless profiling is off.
func (t *Track) Start() Time {
	if t == nil {
		return 0
	}
	return Now()
}

// End records work that has lasted from start until now.
func (t *Track) End(w Work, start Time) {
	if t != nil {
		t.Add(w, start, Now())
	}
}

// Add records work.
func (t *Track) Add(w Work, start, end Time) {
	if t != nil {
		w.device = t.device
		t.log.enter(w, start, end)
	}
}

// Work is an event but for its time.
type Work struct {
	key
	bytes, flops, footprint float64
	// Tiled is set if it ran in tiles with its neighbours.
	Tiled bool
}

// A key stands for a subject.
type key struct {
	kind         Kind
	device, twin string
	module       *launch.Module
	place        *launch.Place
	uncounted    bool
}

// Other is work that belongs to no place in the source.
func Other(kind Kind, bytes int64) Work { return Work{key: key{kind: kind}, bytes: float64(bytes)} }

// CallOf is a call of the twin of a function.
func CallOf(module *launch.Module, function string) Work {
	return Work{key: key{kind: Call, module: module, twin: function}}
}

// LaunchOf is a launch, or a part of one.
func LaunchOf(module *launch.Module, l *launch.Launch) Work {
	return Work{
		key:   key{kind: Kernel, module: module, place: l.Place, uncounted: l.Flops == launch.Unknown || l.Accessed == launch.Unknown},
		bytes: l.Traffic(), flops: max(l.Flops, 0) * l.Points(), footprint: float64(l.Bytes),
	}
}

func (k key) subject() Subject {
	s := Subject{Kind: k.kind, Device: k.device, Func: k.twin, Uncounted: k.uncounted}
	if k.module != nil {
		s.Package = k.module.Path
	}
	if p := k.place; p != nil {
		s.Func, s.At, s.StandsIn, s.Single = p.Func, k.line(p.At), p.StandsIn, p.Single
		for _, site := range p.Loops {
			s.Loops = append(s.Loops, k.line(site))
		}
	}
	return s
}

func (k key) line(site int) Line {
	if site == 0 {
		return Line{}
	}
	s := k.module.Sites[site-1]
	return Line{cmp.Or(s.Package, k.module.Path), s.File, s.Line}
}
