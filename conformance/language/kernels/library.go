package kernels

import (
	"bytes"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/sinter-go/sinter/par"
)

//sinter:compile
func medians(out []float64, d []time.Duration) {
	for i := range par.N(len(d)) {
		var window [5]int
		for k := range window {
			window[k] = int(d[(i+k)%len(d)].Round(4).Abs())
		}
		slices.Sort(window[:])
		out[i] = float64(window[2]+sort.SearchInts(window[:], 8)) + (d[i] * time.Second / 4).Seconds()
	}
}

//sinter:compile
func bytesAndStrings(out [][4]int, words []string, raw [][]byte) {
	for i := range par.N(len(words)) {
		word := words[i]
		for k, c := range []byte(word) {
			out[i][0] += k * int(c)
		}
		out[i][1] = len(min(word, "b", words[0])) + 10*len(max(word, "ab"))
		if string(raw[i]) == word || strings.HasPrefix(word, "ab") || bytes.HasSuffix(raw[i], []byte("b")) {
			out[i][2] = len(strings.TrimSuffix(word, "a"))
		}
		before := string(raw[i])
		clear(raw[i])
		if before == word {
			out[i][3] = 1
		}
	}
}

var _ = areas[square]

//sinter:compile
func areas[T ~float64](x []T) {
	for i := range par.N(len(x)) {
		if s, ok := any(x[i]).(shape); ok {
			x[i] = T(s.area())
		}
		if s, ok := any(float64(x[i])).(shape); ok && s.area() > 0 {
			x[i] = 0
		}
	}
}
