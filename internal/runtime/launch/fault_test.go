package launch

import (
	"math"
	"testing"
)

func TestMessageDecodesEveryKind(t *testing.T) {
	site := Site{Format: "%d %d %v %v %t", Kinds: "iufdb"}
	got := site.Message([]uint64{math.MaxUint64, math.MaxUint64, uint64(math.Float32bits(0.1)), math.Float64bits(-2.5), 1})
	if want := "-1 18446744073709551615 0.1 -2.5 true"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
