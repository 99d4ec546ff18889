package par

import (
	"math"
	"math/bits"
)

// Rand is a counter-based random generator: its nth number is a hash of the seed, the stream and n.
// It is a small value, meant to be made inside a par loop with the index as its stream.
// It uses only exactly rounded arithmetic, so every device gives the same numbers.
// It is not for cryptography.
type Rand struct {
	key, counter uint64
}

// goldenGamma is 2^64 divided by the golden ratio, made odd.
const goldenGamma = 0x9e3779b97f4a7c15

// NewRand returns the start of one stream of a seed.
func NewRand(seed, stream uint64) Rand {
	key := mix(mix(seed+goldenGamma) + stream*goldenGamma)
	return Rand{key: key, counter: mix(key ^ seed)}
}

// mix is a bijection in which every input bit affects every output bit (Stafford's variant 13).
func mix(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Uint64 returns 64 uniformly random bits.
func (r *Rand) Uint64() uint64 {
	r.counter += goldenGamma
	// The key enters between two rounds, so that no stream is a shifted copy of another.
	return mix(mix(r.counter) ^ r.key)
}

// Float64 returns a uniformly random number in [0, 1).
func (r *Rand) Float64() float64 {
	return float64(float64(int64(r.Uint64()>>11)) * 0x1p-53)
}

// IntN returns a uniformly random number in [0, n). It panics if n <= 0.
func (r *Rand) IntN(n int) int {
	if n <= 0 {
		panic("par: IntN needs a positive bound")
	}
	bound := uint64(n)
	for {
		// Rejecting the lowest 2^64 mod n products leaves every result equally likely.
		high, low := bits.Mul64(r.Uint64(), bound)
		if low >= bound || low >= -bound%bound {
			return int(high)
		}
	}
}

// NormFloat64 returns a normally distributed number with mean 0 and standard deviation 1.
func (r *Rand) NormFloat64() float64 {
	// Marsaglia's polar method. The conversions stop Go from fusing a product with a sum.
	for {
		u, v := float64(2*r.Float64())-1, float64(2*r.Float64())-1
		if s := float64(u*u) + float64(v*v); s > 0 && s < 1 {
			return u * math.Sqrt(-2*portableLog(s)/s)
		}
	}
}

// portableLog is the logarithm of a positive normal number, with the same bits on every machine.
func portableLog(x float64) float64 {
	// x = m·2^exponent with m in [√½, √2), and log m = 2·atanh((m-1)/(m+1)).
	const sqrtHalfBits = 0x3fe6a09e667f3bcd
	exponent := int64(math.Float64bits(x)-sqrtHalfBits) >> 52
	m := math.Float64frombits(math.Float64bits(x) - uint64(exponent)<<52)
	t := (m - 1) / (m + 1)
	series := 0.0
	for k := 10; k >= 0; k-- {
		series = float64(series*float64(t*t)) + 1/float64(2*k+1)
	}
	return float64(2*t*series) + float64(float64(exponent)*math.Ln2)
}
