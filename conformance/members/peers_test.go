package members

import (
	"testing"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/internal/runtime/cudatest"
	"github.com/sinter-go/sinter/internal/runtime/devicetest"
)

// withAndWithoutPeers needs the test driver, whose links can be cut.
func withAndWithoutPeers(t *testing.T, test func(m measurer, peers bool)) {
	if !devicetest.Wanted("cuda:0,1") {
		return
	}
	for name, links := range map[string]string{"peers": "1", "apart": "0"} {
		t.Run(name, func(t *testing.T) {
			cudatest.Use(t)
			t.Setenv(cudatest.PeersVariable, links)
			devicetest.Each(t, func(t *testing.T, dev *sinter.Device) { test(measurer{t, t.Context(), dev, 2}, links == "1") }, "cuda:0,1")
		})
	}
}

func TestRareLookupsGoToPeers(t *testing.T) {
	const size = 1 << 18
	withAndWithoutPeers(t, func(m measurer, peers bool) {
		for _, lookups := range []int{size / 25, size / 4} {
			o, check := m.operands(1, lookups, size)
			sample(o[0].want, o[1].want)
			copied := int64(size * word)
			if peers && lookups < size/20 {
				copied = 0
			}
			run := func() error { return sampleOn(m.ctx, m.dev, o[0].got, o[1].got) }
			// The second round shows that the table is worth a copy after all.
			m.must(differ(m.between(run), copied), o[0].compare(), differ(m.between(run), size*word-copied))
			check()
		}
	})
}

func TestPeersExchangeHalosBehindTheHost(t *testing.T) {
	const n, steps = 800, 30
	withAndWithoutPeers(t, func(m measurer, peers bool) {
		got, err := heat2On(m.ctx, m.dev, n, steps)
		m.must(err, differ(got, heat2(n, steps)))
		if waits := m.dev.Stats().Waits; peers != (waits < steps) {
			m.Errorf("the host waited %d times in %d steps", waits, steps)
		}
	})
}
