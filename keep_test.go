package sinter_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/sinter-go/sinter"
)

func keep(t *testing.T, dev *sinter.Device, arrays ...any) *sinter.Kept {
	t.Helper()
	kept, err := dev.Keep(arrays...)
	if err != nil {
		t.Fatal(err)
	}
	return kept
}

func TestKeptArraysStayInPlaceUntilReleased(t *testing.T) {
	dev, x := open(t, "cpu"), []int{1, 2, 3}
	kept := keep(t, dev, x)
	x[0] = 9
	wantError(t, "Push", kept.Push(), nil)
	wantError(t, "Pull", kept.Pull(), nil)
	wantError(t, "Release", kept.Release(), nil)
	if !slices.Equal(x, []int{9, 2, 3}) || dev.Stats() != (sinter.Stats{}) {
		t.Errorf("x = %v with %+v, want [9 2 3] and nothing moved", x, dev.Stats())
	}
	wantError(t, "a second Release", kept.Release(), nil)
	wantError(t, "Push after Release", kept.Push(), sinter.ErrReleased)
	wantError(t, "Pull after Release", kept.Pull(), sinter.ErrReleased)
}

func TestKeepTakesWhateverHoldsArrays(t *testing.T) {
	type matrix struct {
		Rows   int
		Values []float64
	}
	dev := open(t, "go")
	keep(t, dev)
	keep(t, dev, []int(nil), sinter.Make2[int](2, 2), new(int), matrix{}, &matrix{}, [2]matrix{})
	for _, bad := range []any{nil, 3, "text", map[int]int{}, [2]int{}, struct{ X int }{}} {
		if _, err := dev.Keep([]int{1}, bad); err == nil || !strings.Contains(err.Error(), "argument 2") {
			t.Errorf("Keep of a %T returns %v, want an error about argument 2", bad, err)
		}
	}
}

func TestKeepNeedsAnOpenDevice(t *testing.T) {
	dev := open(t, "cpu")
	kept := keep(t, dev, []int{1})
	wantError(t, "Close", dev.Close(), nil)
	_, err := dev.Keep([]int{1})
	wantError(t, "Keep", err, sinter.ErrClosed)
	wantError(t, "Push", kept.Push(), sinter.ErrClosed)
	wantError(t, "Pull", kept.Pull(), sinter.ErrClosed)
	wantError(t, "Release", kept.Release(), sinter.ErrClosed)
}
