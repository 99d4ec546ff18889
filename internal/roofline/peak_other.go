//go:build !amd64 && !arm64

package roofline

func multiplyAdd(rounds int) int { return scalarMultiplyAdd(rounds) }
