//go:build sinter_emulate

package cpu

// emulated is set in test builds whose kernels are compiled against portable stand-ins for the intrinsics.
const emulated = true
