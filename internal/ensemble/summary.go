package ensemble

import (
	"fmt"
	"strings"
	"text/tabwriter"
)

const summaryVersion = 1

// A Summary is the status and time of each instance.
type Summary struct {
	Version int     `json:"version"`
	Device  string  `json:"device"`
	Seconds float64 `json:"seconds"`
	// Together is the most instances that could run at once.
	Together int `json:"together"`
	// Stats is nil on the processor, where the instances share no launches.
	Stats     *Stats   `json:"stats,omitempty"`
	Instances []Result `json:"instances"`
}

// Stats are the accelerators' totals.
type Stats struct {
	// Launches were made on the device, and stand for the Batched ones that the instances asked for.
	Launches int64 `json:"launches"`
	Batched  int64 `json:"batched"`
	BytesIn  int64 `json:"bytesIn"`
	BytesOut int64 `json:"bytesOut"`
}

// add takes in those of one more accelerator, unless they are nil.
func (s *Summary) add(more *Stats) {
	if more == nil {
		return
	} else if s.Stats == nil {
		s.Stats = new(Stats)
	}
	all := s.Stats
	*all = Stats{all.Launches + more.Launches, all.Batched + more.Batched, all.BytesIn + more.BytesIn, all.BytesOut + more.BytesOut}
}

type counts struct{ all, finished, failed, resumed int }

func countResults(results []Result) counts {
	c := counts{all: len(results)}
	for _, r := range results {
		if r.Finished {
			c.finished++
		}
		if r.Finished && r.Status != 0 {
			c.failed++
		}
		if r.Resumed {
			c.resumed++
		}
	}
	return c
}

// Unfinished counts the instances that were interrupted or never started.
func (s *Summary) Unfinished() int { return len(s.Instances) - countResults(s.Instances).finished }

// Failed counts those that finished with a status other than 0.
func (s *Summary) Failed() int { return countResults(s.Instances).failed }

// mostListed is how many instances fit in a table that people read. Of more, it lists those that failed.
const mostListed = 100

func (s *Summary) String() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	rows := ""
	for _, r := range s.Instances {
		if r.Finished && (len(s.Instances) <= mostListed || r.Status != 0) {
			rows += fmt.Sprintf("%d\t%s\t%.3f\t%s\n", r.Instance, r.describeStatus(), r.Seconds, strings.ReplaceAll(Line{Args: r.Args}.String(), "\t", " "))
		}
	}
	if rows != "" {
		// A strings.Builder cannot fail.
		_, _ = table.Write([]byte("instance\tstatus\tseconds\targuments\n" + rows))
		_ = table.Flush()
	}
	c := countResults(s.Instances)
	fmt.Fprintf(&text, "%d of %d instances succeeded", c.finished-c.failed, c.all)
	for _, part := range []struct {
		n    int
		what string
	}{{c.failed, "failed"}, {c.all - c.finished, "did not finish"}, {c.resumed, "had run before"}} {
		if part.n > 0 {
			fmt.Fprintf(&text, ", %d %s", part.n, part.what)
		}
	}
	if fmt.Fprintf(&text, "; %.2f s on %s", s.Seconds, s.Device); s.Stats != nil {
		fmt.Fprintf(&text, ", launches: %d", s.Stats.Launches)
	}
	return text.String() + "\n"
}

func (r Result) describeStatus() string {
	if r.Signal != "" {
		return r.Signal
	} else if r.Status != 0 {
		return fmt.Sprint("exit ", r.Status)
	}
	return "ok"
}
