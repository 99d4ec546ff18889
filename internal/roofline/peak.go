//go:build !arm64

package roofline

import "runtime"

// scalarMultiplyAdd is multiplyAdd for a processor of which nothing is known.
func scalarMultiplyAdd(rounds int) int {
	a, b, c, d, e, f := 1.0, 2.0, 3.0, 4.0, 5.0, 6.0
	for range rounds {
		a, b, c, d, e, f = a*0.5+1, b*0.5+1, c*0.5+1, d*0.5+1, e*0.5+1, f*0.5+1
	}
	runtime.KeepAlive(a + b + c + d + e + f)
	return 12 * rounds
}
