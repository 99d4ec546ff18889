package rt

import (
	"fmt"
	"io/fs"
	"path"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/internal/fingerprint"
)

// The data that describes a generated file's sources; package fingerprint documents each.
type (
	Record  = fingerprint.Record
	Package = fingerprint.Package
	Fact    = fingerprint.Fact
	Twin    = fingerprint.Twin
	Spot    = fingerprint.Spot
	Layout  = fingerprint.Layout
	Lines   = fingerprint.Lines
)

// An Origin keeps the twins of one generated file from running when their sources have changed.
type Origin struct {
	Record

	verify sync.Once
	// stale holds an error or nil for each twin.
	stale   atomic.Pointer[[]error]
	verdict *fingerprint.Verdict
}

// Fresh reports whether Check has already passed a twin.
func (o *Origin) Fresh(twin int) bool {
	stale := o.stale.Load()
	return stale != nil && (*stale)[twin] == nil
}

var (
	thisBuild = sync.OnceValue(fingerprint.ThisBuild)

	checkedLock sync.Mutex
	// checked holds the origins of the twins that have run, by the start of their package's function names.
	checked = map[*Origin]string{}
)

// Check returns an error if a twin is stale. The first call reads the folders of the record's packages,
// and gives the module's sites their present lines.
func (o *Origin) Check(twin int, module *Module, folders ...fs.FS) error {
	var pcs [1]uintptr
	caller, _ := runtime.CallersFrames(pcs[:runtime.Callers(2, pcs[:])]).Next()
	o.verify.Do(func() {
		o.verdict = o.Verify(thisBuild(), folders)
		for i, spot := range o.Sites {
			if site := &module.Sites[i]; spot.Word > 0 {
				site.File, site.Line = o.verdict.Locate(spot)
			}
		}
		stale := make([]error, len(o.Twins))
		for i, t := range o.Twins {
			if changes := o.verdict.Changes(i); changes != "" {
				stale[i] = fmt.Errorf("%w: %s cannot run, because %s; run sinter gen %s", sinter.ErrStale, t.Name, changes,
					strings.TrimSuffix(o.Packages[0].Path, "_test"))
			}
		}
		checkedLock.Lock()
		checked[o] = caller.Function[:strings.LastIndex(caller.Function, ".")+1]
		checkedLock.Unlock()
		o.stale.Store(&stale)
	})
	return (*o.stale.Load())[twin]
}

// presentLine returns the place of a frame in the user's source. Generated host code names the line
// that its statement had when it was generated.
func presentLine(frame runtime.Frame) (file string, line int) {
	checkedLock.Lock()
	defer checkedLock.Unlock()
	for o, pkg := range checked {
		if !strings.HasPrefix(frame.Function, pkg) || !strings.Contains(frame.Function, "._sinter") {
			continue
		}
		if spot := o.SpotOf(frame.File, frame.Line); spot.Word > 0 {
			return o.verdict.Locate(spot)
		}
	}
	return path.Base(frame.File), frame.Line
}
