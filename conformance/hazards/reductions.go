package hazards

import "github.com/sinter-go/sinter/par"

//sinter:compile
func longhandScalars(x []float64, k []int) (minus, plus, middle float64, nested, viaCopy, branches, inner int, unsigned uint8) {
	minus, plus, middle, nested, unsigned = 3, 5, 7, 11, 13
	for i := range par.N(len(x)) {
		minus = minus - (x[i] - 1)
		plus = -x[i] + plus
		middle = x[i] + middle - 2
		nested = k[i] + (nested - i)
		old := viaCopy
		viaCopy = old + k[i]
		if k[i] > 0 {
			branches = branches - k[i]
		} else {
			branches = 1 + branches
		}
		for j := range k[i] & 3 {
			inner = inner - j - 1
		}
		unsigned = unsigned - uint8(k[i])
	}
	return
}

// longhandElements updates one element by several names when k is 0 or a is short.
//
//sinter:compile
func longhandElements(a, b, x []float64, bins []uint8, k int) {
	for i := range par.N(len(x)) {
		a[0] += x[i]
		a[k] = a[k] + 2*x[i]
		a[len(a)-1] = a[len(a)-1] - 1
		bin := int(bins[i]) % len(b)
		b[bin] = x[i] + b[bin]
		b[i/4] = b[i/4] - x[i]
	}
}

// totals holds the start of each reduction, and then its result.
type totals struct {
	least, most, best, sum float64
	at, lastAt, intAt      int
	single                 float32
	smallest, product      int64
	largest, and           uint16
	negative               int8
	all, some              bool
}

//sinter:compile
func fromAnyStart(t totals, x []float64, k []int64, use []bool) totals {
	for i := range par.N(len(x)) {
		if !use[i] {
			continue
		}
		t.least, t.single = min(t.least, x[i]), min(t.single, float32(x[i]))
		if x[i] < t.best {
			t.best, t.at = x[i], i
		}
		if -x[i] >= t.most {
			t.most, t.lastAt = -x[i], i
		}
		if k[i] <= t.smallest {
			t.smallest, t.intAt = k[i], i
		}
		t.sum += x[i]
		t.product *= k[i] | 1
		t.largest, t.negative = max(t.largest, uint16(k[i])), max(t.negative, int8(k[i])|-128)
		t.and &= uint16(k[i]) | 0xf0f0
		t.all, t.some = t.all && k[i] != 3, t.some || k[i] == 3
	}
	return t
}

//sinter:compile
func inexactTotals(x []float64, y []float32) (sum, product float64, single float32, both complex128) {
	product = 1
	for i := range par.N(len(x)) {
		sum += x[i]
		product *= 1 + x[i]/1e4
		if y[i] > -1 {
			single += y[i]
		}
		both += complex(x[i], 1/x[i])
	}
	return
}

//sinter:compile
func inexactRowTotals(rows, x []float64, width int) (sum float64) {
	for i := range par.N(len(x) / width) {
		row := 0.0
		for j := range par.N(width) {
			row += x[i*width+j]
		}
		rows[i] = row
		sum += row
	}
	return sum
}

// teamReductionsInARow has nothing between its reductions that needs a barrier of its own, also around the plain loop.
//
//sinter:compile
func teamReductionsInARow(out [][4]int, a [][]int32) {
	for t := range par.N(len(a)) {
		row := a[t]
		for round := range 3 {
			sum, most, at := 0, int32(-100), -1
			for j := range par.N(len(row)) {
				sum += int(row[j]) + round
			}
			first := sum
			sum = 0
			for j := range par.Range(1, len(row)) {
				sum += int(row[j]) ^ first
			}
			for j := range par.N(len(row) / 2) {
				if v := row[j] ^ int32(sum&7); v > most {
					most, at = v, j
				}
			}
			out[t] = [4]int{out[t][0] + first, out[t][1] + sum, out[t][2] + int(most), out[t][3] + at}
		}
	}
}

// unusualUpdates has updates that commute, in forms that are no known reduction.
//
//sinter:compile
func unusualUpdates(sums *[4]int, odd *[4]bool, k []int) {
	for i := range par.N(len(k)) {
		bin := k[i] & 3
		sums[bin] = (sums[bin] + i) % 1009
		odd[bin] = !odd[bin]
	}
}

//sinter:compile
func lastThroughPointer(t *tally, k []int) {
	for i := range par.N(len(k)) {
		if k[i] > 0 {
			t.most = i
		}
	}
}
