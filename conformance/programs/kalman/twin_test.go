package kalman

import (
	"testing"

	"github.com/sinter-go/sinter/conformance/oracle"
)

func TestTwinsMatchPlainGo(t *testing.T) {
	const scans, tolerance = 12, 1e-8
	sizes := []int{0, 1, 9, 150}
	recording := func(s *oracle.Source) []any {
		bank, echoes, _ := Simulate(radar, s.N, scans, 1)
		return []any{bank, radar, echoes}
	}
	oracle.Check(t,
		oracle.Case{Plain: Simulate, Twin: SimulateOn, Sizes: sizes, Tolerance: tolerance, Args: func(s *oracle.Source) []any {
			return []any{radar, s.N, scans, uint64(1)}
		}},
		oracle.Case{Plain: Bank.Replay, Twin: Bank.ReplayOn, Sizes: sizes, Tolerance: tolerance, Args: recording},
		oracle.Case{Plain: Bank.Track, Twin: Bank.TrackOn, Sizes: sizes, Tolerance: tolerance, Args: func(s *oracle.Source) []any {
			seen := 0
			return append(recording(s), func(r Report) {
				if seen += s.N; r.Count[Used]+r.Count[Missed]+r.Count[Gated] != seen {
					t.Errorf("after %d echoes the watcher is told of %v", seen, r.Count)
				}
			})
		}},
	)
}
