package shrink_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/sinter-go/sinter/conformance/random/shrink"
)

const source = `//sinter:compile
func program_P(a []int, b []int, h []int, n int) (sum int, res1 int) {
	res1 = n
	for i := range par.N(n) {
		_ = i
		b[i] = a[i] + unused_P(i)
	}
	for i := range par.N(n) {
		_ = i
		l2 := a[i] * 3
		_ = l2
	L3x:
		for s4 := range 3 {
			_ = s4
			if l2 > s4 {
				continue L3x
			}
			bin5 := wrap(a[i]+i, n)
			h[bin5] = max(h[bin5], bits.Len(uint(b[n-1-i]))+l2)
		}
	}
	return
}

func unused_P(n int) int { return n }
`

// The index and the form of the accumulation must stay, or the loop would race.
const want = `//sinter:compile
func program_P(b []int, h []int, n int) (res1 int) {
	for i := range par.N(n) {
		bin5 := wrap(1, n)
		h[bin5] = max(h[bin5], bits.Len(uint(b[n-1-i])))
	}
	return
}`

func TestShrinkingKeepsTheFailureAndThePromise(t *testing.T) {
	got, err := shrink.Source(source, 8, func(sources []string) (fails []bool, _ error) {
		for _, s := range sources {
			fails = append(fails, strings.Contains(s, "bits.Len(uint(b["))
		}
		return fails, nil
	})
	if err != nil || strings.TrimSpace(got) != want {
		t.Errorf("got %v and\n%s\nwant\n%s", err, got, want)
	}
}

func TestAnInterruptedShrinkReturnsWhatItHas(t *testing.T) {
	stop := errors.New("stop")
	if got, err := shrink.Source(source, 8, func([]string) ([]bool, error) { return nil, stop }); got != source || !errors.Is(err, stop) {
		t.Errorf("got %v and\n%s", err, got)
	}
}

func TestOnlyTheNeededLibraryIsAdded(t *testing.T) {
	got := shrink.WithLibrary("var x = odd(3)\n")
	if !strings.Contains(got, "func odd[") || !strings.Contains(got, "type integer ") || strings.Contains(got, "func wrap") {
		t.Errorf("got\n%s", got)
	}
}
