package host

import "fmt"

//sinter:compile
func rotate[S ~[]E, E comparable](x S) (string, bool) {
	if len(x) < 2 {
		return "", false
	}
	x[0], x[1] = x[1], x[0]
	_, isInt := any(x[0]).(int)
	return fmt.Sprintf("%T", x[0]), isInt || x[0] == x[1]
}

//sinter:compile
func measure[T interface{ Length() float64 }](v T) float64 { return v.Length() }
