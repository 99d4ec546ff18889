package launch

// A Reach says which memory each point of a kernel's box may use, as formulas in its indices.
type Reach struct {
	Terms []Term
	// Headers are the reads of slices' own pointers and lengths, which no launch changes.
	Touches, Headers []Touch
}

// A Term is an int computed from earlier terms, which X, Y and Z number. Conditions are 0 or 1. Op is:
//
//	k  the constant X      s  scalar X      p  2 to the power of scalar X      i  the index along axis X      u  anything
//	+ - * / % & | ^  as in Go      >  the quotient, rounded down      m M  the least and the greatest      < =  comparisons
//	?  Y if X, or else Z      r  anything from X to Y      f  X if it lies from Y to Z, or else anything there
//	j  the index of a loop from X to Y, inside Z others      v V  the signed or unsigned integer that touch X reads
type Term struct {
	Op      byte
	X, Y, Z int
}

// A Touch is an access that a point may make to a view, where the term When is not 0.
type Touch struct {
	View, When int
	// Subscripts are terms: the index at each of the view's hops, and then the offset in bytes.
	Subscripts []int
	Size       uintptr
	Write      bool
}
