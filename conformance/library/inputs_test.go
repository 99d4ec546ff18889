package library

import (
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
)

// specials are paired in every way. They cover the special cases in Go's documentation.
var specials = withNegatives(
	0, 0.5, 1, 1.5, 2, 2.5, 3, 1<<53, 1<<63, math.Pi/2, 1e-200, 1e200,
	math.SmallestNonzeroFloat64, smallestNormal, math.MaxFloat64, math.Inf(1), math.NaN(),
)

// landmarks are visited with their neighbours.
var landmarks = withNegatives(
	// Zeros, poles and changes of method.
	0.5, 0.625, 0.66, 0.7, 0.85, 1, 2, 3, 4, 8, 21, 33, 143.01608, 1<<28, 1<<29, 1<<30, 1<<52, 0x1p129, 1e-9, 0x1p-28,
	math.Pi/4, math.Pi/2, math.Pi, 3*math.Pi/2, 2*math.Pi, 100*math.Pi, 1e6*math.Pi, 1e9*math.Pi, 1e22, 6381956970095103*0x1p797,
	// The first zeros of J0, J1, Y0, Y1 and Lgamma.
	2.404825557695773, 3.8317059702075125, 0.8935769662791675, 2.197141326031017, 2.4570247382208006,
	// Overflow and underflow of Erfc, Gamma, Exp, Sinh, Exp2, squares and both sizes of float.
	26.55, 27.25, 171, 171.6243769563027, 177.5, 184, 708.3964185322641, 709.436139303104, 709.782712893384, 710.4758600739439,
	745.1332191019411, 1022, 1024, 1074, 1075, 0x1p512, 0x1p-511, 0x1p-537,
	math.MaxFloat32, math.SmallestNonzeroFloat32, smallestNormal, math.MaxFloat64,
)

func withNegatives(values ...float64) []float64 {
	for _, x := range values {
		values = append(values, -x)
	}
	return values
}

// samples is how many random arguments to draw.
func samples() int {
	if n, err := strconv.Atoi(os.Getenv("SINTER_TEST_SAMPLES")); err == nil {
		return n
	}
	return 8000
}

func floatArguments() []arguments {
	random := rand.New(rand.NewPCG(3, 4))
	draw := func() float64 {
		x := 2*random.Float64() - 1
		switch random.IntN(8) {
		case 0, 1:
			return math.Float64frombits(random.Uint64())
		case 2:
			return math.Ldexp(x, random.IntN(128)-64)
		case 3:
			return math.Round(64*x) / 2
		}
		return math.Ldexp(x, random.IntN(13)-2)
	}
	var all []arguments
	add := func(x, y float64) {
		all = append(all, arguments{x, y, draw(), draw(), (random.IntN(4400) - 2200) >> random.IntN(12)})
	}
	for _, x := range specials {
		for _, y := range specials {
			add(x, y)
		}
	}
	for _, z := range specials {
		for _, w := range specials {
			all = append(all, arguments{Z: z, W: w}, arguments{X: -1, Y: z, Z: w})
		}
	}
	for _, x := range landmarks {
		add(x, draw())
		for shift := 0; shift < 50; shift += 7 {
			for _, near := range []uint64{math.Float64bits(x) + 1<<shift, math.Float64bits(x) - 1<<shift} {
				add(math.Float64frombits(near), draw())
			}
		}
		add(0x1p-20, x)
	}
	for range samples() {
		add(draw(), draw())
	}
	for range samples() / 20 {
		// Subnormals, powers at both ends of the range, and products that all but cancel.
		add(math.Float64frombits(random.Uint64()>>(12+random.IntN(52))), draw())
		x, y := math.Abs(draw()), draw()
		add(x, []float64{1024, -1022, -1074}[random.IntN(3)]/math.Log2(x))
		add(math.Exp2((1020+60*random.Float64())/float64(random.IntN(25)-12)), y)
		all = append(all, arguments{X: x, Y: y, Z: -x * y})
	}
	// Go's cmplx.Pow panics on these.
	return slices.DeleteFunc(all, func(a arguments) bool { return a.X == 0 && a.Y == 0 && math.IsNaN(a.Z) && math.IsInf(a.W, 0) })
}

func wordArguments() []words {
	random := rand.New(rand.NewPCG(5, 6))
	edges := []uint64{0, 1, 2, 0x80, 0xff, 0x8000, 1 << 31, 1<<32 - 1, 1 << 32, 1<<63 - 1, 1 << 63, 1<<63 + 1<<32 - 1, 1<<64 - 2, 1<<64 - 1}
	var all []words
	for _, x := range edges {
		for _, y := range edges {
			for _, z := range edges {
				all = append(all, words{x, y, z})
			}
		}
	}
	draw := func() uint64 { return random.Uint64() >> random.IntN(64) << random.IntN(64) }
	for range samples() / 2 {
		all = append(all, words{draw(), draw(), draw()}, words{random.Uint64(), random.Uint64(), random.Uint64()})
	}
	return all
}
