package library

import (
	"math/bits"

	"github.com/sinter-go/sinter/par"
)

type words struct {
	X, Y, Z uint64
}

type patternResults struct {
	LeadingZeros, LeadingZeros8, LeadingZeros16, LeadingZeros32, LeadingZeros64      int
	Len, Len8, Len16, Len32, Len64                                                   int
	OnesCount, OnesCount8, OnesCount16, OnesCount32, OnesCount64                     int
	TrailingZeros, TrailingZeros8, TrailingZeros16, TrailingZeros32, TrailingZeros64 int
	Reverse, RotateLeft, ReverseBytes                                                uint
	Reverse8, RotateLeft8                                                            uint8
	Reverse16, RotateLeft16, ReverseBytes16                                          uint16
	Reverse32, RotateLeft32, ReverseBytes32                                          uint32
	Reverse64, RotateLeft64, ReverseBytes64                                          uint64
}

//sinter:compile
func bitPatterns(out []patternResults, in []words) {
	for i := range par.N(len(in)) {
		r, x64, k := &out[i], in[i].X, int(in[i].Y)
		x, x8, x16, x32 := uint(x64), uint8(x64), uint16(x64), uint32(x64)
		r.LeadingZeros, r.TrailingZeros = bits.LeadingZeros(x), bits.TrailingZeros(x)
		r.Len, r.OnesCount = bits.Len(x), bits.OnesCount(x)
		r.Reverse, r.RotateLeft, r.ReverseBytes = bits.Reverse(x), bits.RotateLeft(x, k), bits.ReverseBytes(x)
		r.LeadingZeros8, r.TrailingZeros8 = bits.LeadingZeros8(x8), bits.TrailingZeros8(x8)
		r.Len8, r.OnesCount8 = bits.Len8(x8), bits.OnesCount8(x8)
		r.Reverse8, r.RotateLeft8 = bits.Reverse8(x8), bits.RotateLeft8(x8, k)
		r.LeadingZeros16, r.TrailingZeros16 = bits.LeadingZeros16(x16), bits.TrailingZeros16(x16)
		r.Len16, r.OnesCount16 = bits.Len16(x16), bits.OnesCount16(x16)
		r.Reverse16, r.RotateLeft16, r.ReverseBytes16 = bits.Reverse16(x16), bits.RotateLeft16(x16, k), bits.ReverseBytes16(x16)
		r.LeadingZeros32, r.TrailingZeros32 = bits.LeadingZeros32(x32), bits.TrailingZeros32(x32)
		r.Len32, r.OnesCount32 = bits.Len32(x32), bits.OnesCount32(x32)
		r.Reverse32, r.RotateLeft32, r.ReverseBytes32 = bits.Reverse32(x32), bits.RotateLeft32(x32, k), bits.ReverseBytes32(x32)
		r.LeadingZeros64, r.TrailingZeros64 = bits.LeadingZeros64(x64), bits.TrailingZeros64(x64)
		r.Len64, r.OnesCount64 = bits.Len64(x64), bits.OnesCount64(x64)
		r.Reverse64, r.RotateLeft64, r.ReverseBytes64 = bits.Reverse64(x64), bits.RotateLeft64(x64, k), bits.ReverseBytes64(x64)
	}
}

type longResults struct {
	Add, Div, Mul, Sub         [2]uint
	Rem                        uint
	Add32, Div32, Mul32, Sub32 [2]uint32
	Rem32                      uint32
	Add64, Div64, Mul64, Sub64 [2]uint64
	Rem64                      uint64
}

//sinter:compile
func longArithmetic(out []longResults, in []words) {
	for i := range par.N(len(in)) {
		r, w := &out[i], in[i]
		{
			x, y, z := uint(w.X), uint(w.Y), uint(w.Z)
			r.Add[0], r.Add[1] = bits.Add(x, y, z&1)
			r.Sub[0], r.Sub[1] = bits.Sub(x, y, z&1)
			r.Mul[0], r.Mul[1] = bits.Mul(x, y)
			if z != 0 {
				r.Div[0], r.Div[1] = bits.Div(x%z, y, z)
				r.Rem = bits.Rem(x, y, z)
			}
		}
		{
			x, y, z := uint32(w.X), uint32(w.Y), uint32(w.Z)
			r.Add32[0], r.Add32[1] = bits.Add32(x, y, z&1)
			r.Sub32[0], r.Sub32[1] = bits.Sub32(x, y, z&1)
			r.Mul32[0], r.Mul32[1] = bits.Mul32(x, y)
			if z != 0 {
				r.Div32[0], r.Div32[1] = bits.Div32(x%z, y, z)
				r.Rem32 = bits.Rem32(x, y, z)
			}
		}
		{
			x, y, z := w.X, w.Y, w.Z
			r.Add64[0], r.Add64[1] = bits.Add64(x, y, z&1)
			r.Sub64[0], r.Sub64[1] = bits.Sub64(x, y, z&1)
			r.Mul64[0], r.Mul64[1] = bits.Mul64(x, y)
			if z != 0 {
				r.Div64[0], r.Div64[1] = bits.Div64(x%z, y, z)
				r.Rem64 = bits.Rem64(x, y, z)
			}
		}
	}
}

// divide has no guards, so that it can panic.
//
//sinter:compile
func divide(out []uint64, in []words, function string) {
	for i := range par.N(len(in)) {
		switch w := in[i]; function {
		case "Div":
			quotient, _ := bits.Div(uint(w.X), uint(w.Y), uint(w.Z))
			out[i] = uint64(quotient)
		case "Div32":
			quotient, _ := bits.Div32(uint32(w.X), uint32(w.Y), uint32(w.Z))
			out[i] = uint64(quotient)
		case "Div64":
			out[i], _ = bits.Div64(w.X, w.Y, w.Z)
		case "Rem":
			out[i] = uint64(bits.Rem(uint(w.X), uint(w.Y), uint(w.Z)))
		case "Rem32":
			out[i] = uint64(bits.Rem32(uint32(w.X), uint32(w.Y), uint32(w.Z)))
		case "Rem64":
			out[i] = bits.Rem64(w.X, w.Y, w.Z)
		}
	}
}
