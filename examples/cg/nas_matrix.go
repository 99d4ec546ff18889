package main

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/sinter-go/sinter/examples/internal/sparse"
)

const (
	nasReciprocalCondition = 0.1
	nasZetaTolerance       = 1e-10
)

// nasClass is one problem size of the NAS CG benchmark.
type nasClass struct {
	name          string
	rows          int
	vectorEntries int // random entries in each of the vectors that make up the matrix
	shift         float64
	publishedZeta float64
}

var nasClasses = []nasClass{
	{name: "S", rows: 1400, vectorEntries: 7, shift: 10, publishedZeta: 8.5971775078648},
	{name: "W", rows: 7000, vectorEntries: 8, shift: 12, publishedZeta: 10.362595087124},
	{name: "A", rows: 14000, vectorEntries: 11, shift: 20, publishedZeta: 17.130235054029},
}

func findNASClass(name string) (nasClass, error) {
	for _, class := range nasClasses {
		if strings.EqualFold(class.name, name) {
			return class, nil
		}
	}
	return nasClass{}, fmt.Errorf("unknown NAS class %q; choose S, W or A", name)
}

// matrix sums the outer products of random sparse vectors, with weights that fall geometrically
// from 1 to the reciprocal condition number, and shifts the diagonal.
func (c nasClass) matrix() (sparse.CSR, error) {
	random := newNASRandom()
	perVector := c.vectorEntries + 1
	entries := make([]sparse.Entry, 0, c.rows*(perVector*perVector+1))
	weight, ratio := 1.0, math.Pow(nasReciprocalCondition, 1/float64(c.rows))
	for i := range int32(c.rows) {
		positions, values := c.vector(random, i)
		for j, row := range positions {
			for k, col := range positions {
				entries = append(entries, sparse.Entry{Row: row, Col: col, Val: weight * values[j] * values[k]})
			}
		}
		entries = append(entries, sparse.Entry{Row: i, Col: i, Val: nasReciprocalCondition - c.shift})
		weight *= ratio
	}
	return sparse.FromEntries(c.rows, c.rows, entries)
}

// vector draws the i-th sparse vector. The published zeta depends on the exact order of the draws.
func (c nasClass) vector(random *nasRandom, i int32) (positions []int32, values []float64) {
	span := float64(int(1) << bits.Len(uint(c.rows-1))) // positions are drawn below a power of two
	for len(positions) < c.vectorEntries {
		value := random.next()
		position := int32(span * random.next())
		if int(position) < c.rows && !slices.Contains(positions, position) {
			positions, values = append(positions, position), append(values, value)
		}
	}
	if k := slices.Index(positions, i); k >= 0 {
		values[k] = 0.5
		return positions, values
	}
	return append(positions, i), append(values, 0.5)
}

// nasRandom is the benchmark's generator: x becomes 5¹³·x mod 2⁴⁶.
type nasRandom struct{ state uint64 }

func newNASRandom() *nasRandom {
	random := &nasRandom{state: 314159265}
	random.next() // the benchmark discards its first number
	return random
}

// next returns a number between 0 and 1.
func (r *nasRandom) next() float64 {
	const multiplier, modulus = 1220703125, 1 << 46
	r.state = r.state * multiplier % modulus // wrapping at 2⁶⁴ leaves the low 46 bits intact
	return float64(r.state) / modulus
}
