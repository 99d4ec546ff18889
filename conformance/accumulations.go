package conformance

import (
	"math"

	"github.com/sinter-go/sinter/par"
)

// tallies has bins of every element size. Narrow bins share a word with their neighbours, and wrap around.
type tallies struct {
	int8s    []int8
	uint16s  []uint16
	int32s   []int32
	uint64s  []uint64
	float32s []float32
	float64s []float64
}

//sinter:compile
func sumsPerBin(h tallies, bins []int32, k []int64, x []float64) {
	for i := range par.N(len(bins)) {
		b := bins[i]
		h.int8s[b] += int8(k[i])
		h.uint16s[b] -= uint16(k[i])
		h.int32s[b]++
		h.uint64s[b] = h.uint64s[b] + uint64(k[i])
		h.float32s[b] += float32(x[i])
		h.float64s[b] -= x[i]
	}
}

//sinter:compile
func extremesPerBin(least, most tallies, bins []int32, k []int64, x []float64) {
	for i := range par.N(len(bins)) {
		b := bins[i]
		widen(least.int8s, most.int8s, b, int8(k[i]))
		widen(least.uint16s, most.uint16s, b, uint16(k[i]))
		widen(least.int32s, most.int32s, b, int32(k[i]))
		widen(least.uint64s, most.uint64s, b, uint64(k[i]))
		widen(least.float32s, most.float32s, b, float32(x[i]))
		widen(least.float64s, most.float64s, b, x[i])
	}
}

func widen[T par.Integer | float32 | float64](least, most []T, bin int32, v T) {
	least[bin] = min(least[bin], v)
	most[bin] = max(most[bin], v)
}

//sinter:compile
func bitsPerBin(h tallies, seen []bool, bins []int32, k []int64) {
	for i := range par.N(len(bins)) {
		b, bit := bins[i], uint64(k[i])
		h.int8s[b] |= 1 << (bit % 8)
		h.uint16s[b] ^= uint16(bit)
		h.int32s[b] &= ^(1 << (bit % 32))
		h.uint64s[b] |= 1 << (bit % 64)
		seen[b] = seen[b] || bit%7 == 0
	}
}

// countsAndTheirTotal reads the bins in the loop after the one that fills them.
//
//sinter:compile
func countsAndTheirTotal(bins []int32, width int) (counts []uint32, weighted uint32) {
	counts = make([]uint32, width)
	for i := range par.N(len(bins)) {
		if bins[i]%3 != 1 {
			counts[bins[i]]++
		}
	}
	for b := range par.N(width) {
		weighted += counts[b] * uint32(b)
	}
	return counts, weighted
}

//sinter:compile
func jointHistogram(counts [][]int32, weights [][]float64, rows, columns []int32, x []float64) {
	for i := range par.N(len(x)) {
		counts[rows[i]][columns[i]]++
		weights[rows[i]][columns[i]] += x[i]
	}
}

type bondedParticle struct {
	position, force [3]float64
	bonds           uint8
	load            float32
}

func (p *bondedParticle) pull(force [3]float64, sign float64) {
	for d := range force {
		p.force[d] += sign * force[d]
	}
	p.bonds++
	p.load = max(p.load, float32(force[0]))
}

// bondForces reads one field of the elements into whose other fields it accumulates.
//
//sinter:compile
func bondForces(particles []bondedParticle, from, to []int32) {
	for bond := range par.N(len(from)) {
		p, q := &particles[from[bond]], &particles[to[bond]]
		var force [3]float64
		for d := range force {
			force[d] = q.position[d] - p.position[d]
		}
		p.pull(force, 1)
		q.pull(force, -1)
	}
}

// nearestPerBin passes over NaN, which min would not.
//
//sinter:compile
func nearestPerBin(nearest []float64, farthest []float32, bins []int32, x []float64) {
	for i := range par.N(len(x)) {
		k, distance := bins[i], math.Abs(x[i])+1
		if distance < nearest[k] {
			nearest[k] = distance
		}
		if d := float32(distance); d > farthest[k] {
			farthest[k] = d
		}
	}
}
