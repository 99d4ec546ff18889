package profile

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/sinter-go/sinter/internal/runtime/record"
)

// A traceEvent is in the JSON format that Perfetto and Chrome's viewer read. Times are in microseconds.
type traceEvent struct {
	Name     string    `json:"name"`
	Category string    `json:"cat,omitempty"`
	Phase    string    `json:"ph"`
	Process  int       `json:"pid"`
	Thread   int       `json:"tid"`
	Start    float64   `json:"ts"`
	Duration float64   `json:"dur"`
	Args     traceArgs `json:"args"`
}

type traceArgs struct {
	// Name is that of a process or a thread.
	Name  string  `json:"name,omitempty"`
	Loops string  `json:"loops,omitempty"`
	Bytes float64 `json:"bytes,omitempty"`
}

// A lane is a row of the trace. A device has more than one where its work overlaps, as that of two goroutines does.
type lane struct {
	name      string
	busyUntil record.Time
}

// WriteTrace writes each file as a process, with lanes for its calls, its devices and its messages.
func WriteTrace(to io.Writer, files []*record.File) error {
	origin := record.Time(math.MaxInt64)
	for _, f := range files {
		for _, e := range f.Events {
			origin = min(origin, e.Start)
		}
	}
	events := []traceEvent{}
	for i, f := range files {
		events = append(events, traceOf(f, i+1, origin)...)
	}
	return json.NewEncoder(to).Encode(struct {
		Events []traceEvent `json:"traceEvents"`
	}{events})
}

func traceOf(f *record.File, process int, origin record.Time) []traceEvent {
	name := f.Host
	if f.Ranks > 1 {
		name = fmt.Sprintf("rank %d on %s", f.Rank, f.Host)
	}
	events := []traceEvent{{Name: "process_name", Phase: "M", Process: process, Args: traceArgs{Name: name}}}
	var lanes []lane
	for _, e := range slices.SortedStableFunc(slices.Values(f.Events), func(a, b record.Event) int { return cmp.Compare(a.Start, b.Start) }) {
		s := f.Accounts[e.Subject].Subject
		wanted := cmp.Or(map[record.Kind]string{record.Call: "calls", record.Compile: "compiler"}[s.Kind], s.Device)
		at := slices.IndexFunc(lanes, func(l lane) bool { return l.name == wanted && l.busyUntil <= e.Start })
		if at < 0 {
			at, lanes = len(lanes), append(lanes, lane{name: wanted})
			events = append(events, traceEvent{Name: "thread_name", Phase: "M", Process: process, Thread: laneID(process, at), Args: traceArgs{Name: wanted}})
		}
		lanes[at].busyUntil = e.End
		events = append(events, traceEvent{
			Name: cmp.Or(title(s.Func, s.At), string(s.Kind)), Category: string(s.Kind), Phase: "X", Process: process, Thread: laneID(process, at),
			Start: float64(e.Start-origin) / 1e3, Duration: float64(e.End-e.Start) / 1e3, Args: traceArgs{Loops: lines(s.Loops), Bytes: math.Round(e.Bytes)},
		})
	}
	return events
}

// laneID is unique among all processes, as those of real threads are.
func laneID(process, lane int) int { return 1000*process + lane }
