// Package kalman tracks many targets from one radar, each with an extended Kalman filter.
package kalman

import (
	"math"
	"math/cmplx"
)

//go:generate go tool sinter gen

// Model is a target of nearly constant velocity, seen by a radar at the origin.
type Model struct {
	Period       float64           // between scans
	Acceleration float64           // standard deviation, constant over a period
	Noise        [observed]float64 // standard deviations of range and bearing
	Gate         float64           // the largest squared Mahalanobis distance of a believable echo
}

// An Echo is a measured position, x + iy, or NaN if the target was missed.
type Echo complex128

// Outcome is what a filter did with an echo.
type Outcome uint8

// The outcomes.
const (
	Used Outcome = iota
	Missed
	Gated
	outcomes
)

// Estimate is a Gaussian belief about a state.
type Estimate struct {
	X Vector
	P Matrix
}

// Filter follows one target.
type Filter struct {
	Estimate
	LogLikelihood float64
	Coasting      uint8 // scans since the last echo that was used
}

// motion gives the transition matrix, and the effect of a unit acceleration along each axis.
func (m Model) motion() (f Matrix, push [2]Vector) {
	f = identity
	for axis := range push {
		f[axis][axis+2] = m.Period
		push[axis][axis], push[axis][axis+2] = m.Period*m.Period/2, m.Period
	}
	return f, push
}

func (e *Estimate) predict(m Model) {
	f, push := m.motion()
	e.X = f.apply(e.X)
	e.P.transform(&f)
	for axis := range push {
		e.P.addOuter(m.Acceleration*m.Acceleration, &push[axis], &push[axis])
	}
}

// update folds in an echo, and returns the squared Mahalanobis length of the innovation.
func (f *Filter) update(m Model, echo Echo) (surprise float64, outcome Outcome) {
	z := complex128(echo)
	if cmplx.IsNaN(z) {
		return 0, Missed
	}
	x, y := f.X[0], f.X[1]
	expected := complex(x, y)
	r := cmplx.Abs(expected)
	// The phase of the quotient needs no wrapping.
	innovation := [observed]float64{cmplx.Abs(z) - r, cmplx.Phase(z / expected)}
	h := [observed]Vector{{x / r, y / r}, {-y / (r * r), x / (r * r)}}

	var ph [observed]Vector
	var s [observed][observed]float64
	for a := range observed {
		ph[a] = f.P.apply(h[a])
		for b := range observed {
			s[a][b] = dot(ph[a][:], h[b][:])
		}
		s[a][a] += m.Noise[a] * m.Noise[a]
	}
	inverse, det := invert(s)
	for a, row := range inverse {
		surprise += innovation[a] * dot(row[:], innovation[:])
	}
	if surprise > m.Gate {
		return surprise, Gated
	}
	f.LogLikelihood -= (surprise+math.Log(det))/2 + math.Log(2*math.Pi)

	// Joseph's form keeps the covariance positive.
	var gain [observed]Vector
	keep := identity
	for a := range gain {
		for i := range states {
			gain[a][i] = ph[0][i]*inverse[0][a] + ph[1][i]*inverse[1][a]
			f.X[i] += gain[a][i] * innovation[a]
		}
		keep.addOuter(-1, &gain[a], &h[a])
	}
	f.P.transform(&keep)
	for a, sigma := range m.Noise {
		f.P.addOuter(sigma*sigma, &gain[a], &gain[a])
	}
	return surprise, Used
}
