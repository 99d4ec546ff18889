package profile

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/sinter-go/sinter/internal/roofline"
	"github.com/sinter-go/sinter/internal/runtime/record"
)

func kernel(function, device string, seconds, bytes, flops float64) record.Account {
	return record.Account{
		Subject: record.Subject{Kind: record.Kernel, Device: device, Func: function, At: record.Line{File: "f.go", Line: 3}},
		Totals:  record.Totals{Count: 10, Nanoseconds: int64(seconds * 1e9), Bytes: bytes, Flops: flops, Footprint: bytes * 1e12},
	}
}

func rank(number int, host string, accounts ...record.Account) *record.File {
	return &record.File{Process: record.Process{Host: host, Rank: number, Ranks: 2}, Accounts: accounts}
}

func tenAndHundred(string, []float64) (*roofline.Roof, error) {
	return &roofline.Roof{Flops: 100e9, SingleFlops: 200e9, Bandwidths: map[int64]float64{512 << 20: 10e9}}, nil
}

func TestSharesOfTheRoofline(t *testing.T) {
	single := kernel("single", "cpu", 1, 1e9, 50e9)
	single.Single = true
	s := Summarise([]*record.File{
		rank(0, "a", kernel("oneMachine", "cpu", 4, 10e9, 0), kernel("twoGPUs", "cuda:0", 3, 15e9, 0), kernel("double", "cpu", 2, 1e9, 100e9), single),
		rank(1, "a", kernel("oneMachine", "cpu", 2, 10e9, 0), kernel("twoGPUs", "cuda:1", 3, 15e9, 0)),
	})
	s.AddRoofs("a", tenAndHundred)
	var got []string
	for _, row := range s.kernelTable().Rows {
		got = append(got, strings.Join(row[:9], " | "))
	}
	if want := []string{
		"oneMachine f.go:3 | cpu | 4.00 s | 40% | 10 | 20.0 GB | 5.00 | - | 50% memory",
		"twoGPUs f.go:3 | cuda | 3.00 s | 30% | 10 | 30.0 GB | 10.0 | - | 50% memory",
		"double f.go:3 | cpu | 2.00 s | 20% | 10 | 1.00 GB | 0.50 | 50.0 | 50% arithmetic",
		"single f.go:3 | cpu | 1.00 s | 10% | 10 | 1.00 GB | 1.00 | 50.0 | 25% arithmetic",
	}; !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
	// Both lie at half the rate of the highest roof, and the second does half as much for each byte.
	p := s.plot("cpu", s.Roofs["cpu"])
	if len(p.Dots) != 2 || p.Unplotted != 1 || p.Dots[0].Y != p.Dots[1].Y || p.Dots[0].X >= p.Dots[1].X || p.Dots[0].Y <= p.Roofs[0].Y2 {
		t.Errorf("got %+v", p)
	}
}

func TestAMissingRoofIsExplained(t *testing.T) {
	for host, want := range map[string]string{"a": "no roofline for cpu: busy", "b": "the run was on another machine"} {
		s := Summarise([]*record.File{rank(0, "a", kernel("f", "cpu", 1, 1, 1))})
		s.AddRoofs(host, func(string, []float64) (*roofline.Roof, error) { return nil, errors.New("busy") })
		var text strings.Builder
		if err := s.WriteText(&text); err != nil || !strings.Contains(text.String(), want) || s.Kernels[0].Roofline != 0 {
			t.Errorf("got %s, %v", &text, err)
		}
	}
}

// Perfetto drops a slice that overlaps another on its thread.
func TestWorkThatOverlapsGetsALaneOfItsOwn(t *testing.T) {
	f := rank(0, "a", kernel("f", "cpu", 1, 1, 1))
	f.Events = []record.Event{{Start: 7000, End: 9000}, {Start: 5000, End: 8000}, {Start: 8000, End: 8500}}
	var text bytes.Buffer
	var trace struct{ TraceEvents []traceEvent }
	if err := errors.Join(WriteTrace(&text, []*record.File{f}), json.Unmarshal(text.Bytes(), &trace)); err != nil {
		t.Fatal(err)
	}
	var got [][3]float64
	for _, e := range trace.TraceEvents {
		if e.Phase == "X" {
			got = append(got, [3]float64{float64(e.Thread), e.Start, e.Duration})
		}
	}
	if want := [][3]float64{{1000, 0, 3}, {1001, 2, 2}, {1000, 3, 0.5}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
