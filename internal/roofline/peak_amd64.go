package roofline

import "golang.org/x/sys/cpu"

// chains is how many independent vectors each round updates.
const chains = 12

func multiplyAddAVX512(rounds int)
func multiplyAddAVX2(rounds int)

// multiplyAdd keeps the arithmetic units busy, and returns the operations that it has made.
func multiplyAdd(rounds int) int {
	switch {
	case cpu.X86.HasAVX512F:
		multiplyAddAVX512(rounds)
		return rounds * chains * 8 * 2
	case cpu.X86.HasAVX2 && cpu.X86.HasFMA:
		multiplyAddAVX2(rounds)
		return rounds * chains * 4 * 2
	}
	return scalarMultiplyAdd(rounds)
}
