package mpi

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/sinter-go/sinter/internal/runtime/mpitest"
)

const rankVariable = "SINTER_TEST_RANK"

// TestLongStreams sends more than an int32 can count, and shorter streams beside that.
func TestLongStreams(t *testing.T) {
	if os.Getenv(rankVariable) == "" {
		mpitest.Each(t, func(t *testing.T, l mpitest.Launcher) {
			cmd := l.Command(t.Context(), 2, os.Args[0], "-test.run", "TestLongStreams")
			cmd.Env = append(cmd.Env, rankVariable+"=1")
			if out, err := cmd.CombinedOutput(); err != nil || strings.Count(string(out), "PASS") != 2 {
				t.Errorf("%v\n%s", err, out)
			}
		})
		return
	}
	w, err := Join()
	if err != nil || w.Size != 2 {
		t.Fatal(w, err)
	}
	sizes, other := [2]int64{1<<31 + 12345, 777}, 1-w.Rank
	var sent, received int64
	// The ends of each part say where it lies.
	x := w.Start([]Stream{
		{Peer: other, Size: sizes[w.Rank], Next: func(part []byte) {
			part[0], part[len(part)-1], sent = byte(sent>>18), byte(len(part)), sent+int64(len(part))
		}},
		{Peer: other, Incoming: true, Size: sizes[other], Next: func(part []byte) {
			if part[0] != byte(received>>18) || part[len(part)-1] != byte(len(part)) {
				t.Errorf("the part at %d is another", received)
			}
			received += int64(len(part))
		}},
	})
	if x.Finish(); sent != sizes[w.Rank] || received != sizes[other] {
		t.Errorf("%d bytes were sent and %d received", sent, received)
	}
	if got := string(w.Broadcast(1, fmt.Append(nil, "from ", w.Rank))); got != "from 1" {
		t.Errorf("the broadcast gave %q", got)
	}
}
