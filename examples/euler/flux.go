package main

// A limiter chooses a cell's slope from the differences to its two neighbours.
type limiter func(behind, ahead float64) float64

func vanLeer(behind, ahead float64) float64 {
	if behind*ahead <= 0 {
		return 0
	}
	return 2 * behind * ahead / (behind + ahead)
}

// extrapolate gives the state of the cell mid at its face with next (MUSCL).
func extrapolate(prev, mid, next Primitive, limit limiter) Primitive {
	atFace := func(a, b, c float64) float64 { return b + 0.5*limit(b-a, c-b) }
	return Primitive{
		Rho: atFace(prev.Rho, mid.Rho, next.Rho),
		U:   atFace(prev.U, mid.U, next.U),
		V:   atFace(prev.V, mid.V, next.V),
		P:   atFace(prev.P, mid.P, next.P),
	}
}

// hllc is the HLLC flux in the x direction, with Davis's estimates of the wave speeds.
func hllc(l, r Primitive) Conserved {
	cl, cr := l.soundSpeed(), r.soundSpeed()
	sl, sr := min(l.U-cl, r.U-cr), max(l.U+cl, r.U+cr)
	ml, mr := l.Rho*(sl-l.U), r.Rho*(sr-r.U)
	contact := (r.P - l.P + ml*l.U - mr*r.U) / (ml - mr)
	switch {
	case sl >= 0:
		return l.flux()
	case sr <= 0:
		return r.flux()
	case contact >= 0:
		return starFlux(l, sl, contact)
	default:
		return starFlux(r, sr, contact)
	}
}

// starFlux is the flux between the contact and the outer wave, of speed s, that runs into w.
func starFlux(w Primitive, s, contact float64) Conserved {
	q := w.conserved()
	star := Conserved{
		Mass:   1,
		MomX:   contact,
		MomY:   w.V,
		Energy: q.Energy/w.Rho + (contact-w.U)*(contact+w.P/(w.Rho*(s-w.U))),
	}.times(w.Rho * (s - w.U) / (s - contact))
	return w.flux().plus(star.minus(q).times(s))
}
