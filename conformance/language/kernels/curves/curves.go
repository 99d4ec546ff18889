// Package curves has closures and constants that use what no other package can name.
package curves

type line struct{ slope float64 }

var offset = 0.5

// Line returns the line with a slope.
func Line(slope float64) func(float64) float64 {
	l := line{slope}
	return func(v float64) float64 { return v*l.slope + offset }
}

type unit int

// Metres is of a type that has no name elsewhere.
const Metres unit = 1

func (unit) String() string { return "metres" }
