package wavefront

import (
	"bytes"
	"slices"
	"testing"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/examples/internal/demotest"
)

func TestKnownDistances(t *testing.T) {
	long := bytes.Repeat([]byte("gattaca"), 100)
	pairs := []Pair{
		{[]byte("kitten"), []byte("sitting")}, {[]byte("intention"), []byte("execution")}, {}, {A: []byte("abc")}, {B: []byte("ab")},
		{long[3:40], long},
	}
	want := []int32{3, 5, 0, 3, 2, int32(len(long)) - 37}
	demotest.OnEachDevice(t, func(t *testing.T, dev *sinter.Device) {
		got := make([]int32, len(pairs))
		demotest.Must(t, DistancesOn(t.Context(), dev, got, pairs))
		if launches := dev.Stats().Launches; !slices.Equal(got, want) || launches > 10 {
			t.Errorf("%v after %d launches, want %v after a few", got, launches, want)
		}
	})
}
