package kalman

const (
	states   = 4 // x, y and their rates
	observed = 2 // range and bearing
)

type (
	// Vector is a state.
	Vector [states]float64
	// Matrix is a covariance of states or a map between them.
	Matrix [states][states]float64
)

var identity = Matrix{{0: 1}, {1: 1}, {2: 1}, {3: 1}}

func dot(a, b []float64) (s float64) {
	for i, x := range a {
		s += x * b[i]
	}
	return s
}

func (a *Matrix) apply(x Vector) (y Vector) {
	for i := range a {
		y[i] = dot(a[i][:], x[:])
	}
	return y
}

// timesTransposed is a bᵀ.
func (a *Matrix) timesTransposed(b *Matrix) (c Matrix) {
	for i := 0; i < states; i++ {
		c[i] = b.apply(a[i])
	}
	return c
}

// transform replaces the symmetric a by f a fᵀ.
func (a *Matrix) transform(f *Matrix) {
	fa := f.timesTransposed(a)
	*a = fa.timesTransposed(f)
}

// addOuter adds s x yᵀ.
func (a *Matrix) addOuter(s float64, x, y *Vector) {
	for i := range a {
		row := &a[i]
		for j := range row {
			row[j] += s * x[i] * y[j]
		}
	}
}

func invert(s [observed][observed]float64) (inverse [observed][observed]float64, det float64) {
	det = s[0][0]*s[1][1] - s[0][1]*s[1][0]
	return [observed][observed]float64{{s[1][1] / det, -s[0][1] / det}, {-s[1][0] / det, s[0][0] / det}}, det
}
