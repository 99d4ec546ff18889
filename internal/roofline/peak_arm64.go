package roofline

func multiplyAddNEON(rounds int)

func multiplyAdd(rounds int) int {
	const chains, lanes = 16, 2
	multiplyAddNEON(rounds)
	return rounds * chains * lanes * 2
}
