package par

import (
	"cmp"
	"math/rand/v2"
	"testing"
	"unicode/utf8"
)

func TestStringHelpersAgreeWithGo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	edges := []byte{0, 'a', 0x7f, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc0, 0xc1, 0xc2, 0xdf, 0xe0, 0xed, 0xef, 0xf0, 0xf4, 0xf5, 0xf8, 0xff}
	text := func() (s string) {
		for range random.IntN(6) {
			s += string([]byte{edges[random.IntN(len(edges))]})
		}
		return s
	}
	for range 100_000 {
		a, b := text(), text()
		if cmp.Compare(orderStrings(a, b)) != cmp.Compare(a, b) || equalStrings(a, b) != (a == b) {
			t.Fatalf("%q and %q compare wrongly", a, b)
		}
		for at := range len(a) {
			want, width := utf8.DecodeRuneInString(a[at:])
			if got, next := decodeRune(a, at); got != want || next != at+width {
				t.Fatalf("decodeRune(%q, %d) = %q, %d, want %q, %d", a, at, got, next, want, at+width)
			}
		}
	}
}
