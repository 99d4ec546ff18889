//go:build !sinter_emulate

package cpu

const emulated = false
