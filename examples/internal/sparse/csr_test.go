package sparse

import (
	"slices"
	"testing"
)

func TestFromEntriesSortsAndSums(t *testing.T) {
	a, err := FromEntries(4, 3, []Entry{{2, 2, 1}, {0, 1, 2}, {2, 0, 3}, {2, 2, 4}, {0, 0, 0}})
	if err != nil {
		t.Fatal(err)
	}
	if want := []int32{0, 2, 2, 4, 4}; !slices.Equal(a.RowStart, want) {
		t.Errorf("RowStart = %v, want %v", a.RowStart, want)
	}
	want := []Entry{{0, 0, 0}, {0, 1, 2}, {2, 0, 3}, {2, 2, 5}}
	if got := slices.Collect(a.Entries); !slices.Equal(got, want) {
		t.Errorf("entries = %v, want %v", got, want)
	}
	for _, e := range want {
		if got, stored := a.At(e.Row, e.Col); got != e.Val || !stored {
			t.Errorf("At(%d, %d) = %v, %v, want %v, true", e.Row, e.Col, got, stored, e.Val)
		}
	}
	if got, stored := a.At(2, 1); got != 0 || stored {
		t.Errorf("At(2, 1) = %v, %v, want 0, false", got, stored)
	}
}

func TestFromEntriesRefusesWhatDoesNotFit(t *testing.T) {
	for _, e := range []Entry{{-1, 0, 1}, {0, -1, 1}, {2, 0, 1}, {0, 3, 1}} {
		if _, err := FromEntries(2, 3, []Entry{e}); err == nil {
			t.Errorf("a 2 x 3 matrix accepted %v", e)
		}
	}
	for _, rows := range []int{-1, MaxSize + 1} {
		if _, err := FromEntries(rows, 1, nil); err == nil {
			t.Errorf("accepted %d rows", rows)
		}
	}
}
