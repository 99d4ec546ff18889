package conformance

import (
	"runtime"
	"testing"

	"github.com/sinter-go/sinter/conformance/oracle"
)

func TestNumbersMatchBitForBit(t *testing.T) {
	cases := []oracle.Case{
		{Plain: int8s, Twin: int8sOn},
		{Plain: uint16s, Twin: uint16sOn},
		{Plain: int32s, Twin: int32sOn},
		{Plain: ints, Twin: intsOn},
		{Plain: uint64s, Twin: uint64sOn},
		{Plain: float32s, Twin: float32sOn},
		{Plain: float64s, Twin: float64sOn},
		{Plain: singles, Twin: singlesOn},
		{Plain: exactMath, Twin: exactMathOn},
		{Plain: conversions, Twin: conversionsOn},
		{Plain: bitTricks, Twin: bitTricksOn},
		{Plain: random, Twin: randomOn},
		{Plain: uncontracted, Twin: uncontractedOn},
	}
	for i := range cases {
		cases[i].Wild = true
	}
	oracle.Check(t, cases...)
}

func TestNumbersMatchClosely(t *testing.T) {
	oracle.Check(t, []oracle.Case{
		{Plain: transcendental, Twin: transcendentalOn, Tolerance: 1e-15},
		{Plain: contracted, Twin: contractedOn},
	}...)
}

func TestComplexNumbers(t *testing.T) {
	cases := []oracle.Case{{Plain: complex64s, Twin: complex64sOn, Wild: true}, {Plain: complex128s, Twin: complex128sOn, Wild: true}}
	if runtime.GOARCH == "arm64" {
		// Go fuses the multiply-adds inside complex arithmetic there, and no conversion can stop it.
		for i := range cases {
			cases[i].Wild, cases[i].Tolerance = false, 1e-6
		}
	}
	oracle.Check(t, cases...)
}
