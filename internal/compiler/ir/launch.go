package ir

// Launch runs Body, whose one parallel loop is a kernel, if Guard holds and its views do not overlap.
// Otherwise it runs Fallback, which has the same meaning.
type Launch struct {
	leaf
	Guard          *Value
	Body, Fallback Block
	// Serial is set when Fallback runs on the host in plain Go's order.
	Serial bool
	// Optional is set if Fallback is the host code as it was written, and Body only saves a GPU some transfers.
	Optional bool
	// Processor is set if Body suits only a processor, so that a GPU takes the Fallback.
	Processor bool
	// Direct is set if it runs a whole host loop as one team. A device may decline it.
	Direct bool
	// Pauses is set if it may put off long child loops. A launch in its Body then Resumes those, and needs no guard or fallback.
	Pauses, Resumes bool
	// Apart is set if no two of its arrays may be the same one.
	Apart bool
	Views []View
	// Cost estimates the operations at one point of the box, as a float64.
	Cost      *Value
	Irregular bool
	// Counts are those of one point, too.
	Counts Counts
	// Ordered gives the reason why the kernel must run on one thread, if it must.
	Ordered string
	// Portable gives the reason why the kernel can only be generated Go, if there is one.
	Portable string
	// HostOnly gives the reason why it cannot run on a GPU, if there is one.
	HostOnly string
	// Untraced is set if it may reach memory that no view describes.
	Untraced bool
	// Deferred lists the reads of Deferred variables that it uses.
	Deferred []*Value
	// Notes tell the user what was decided here, and why.
	Notes []string
}

// Loop returns the launch's parallel loop.
func (l *Launch) Loop() *Loop {
	for loop := range Find[*Loop](l.Body...) {
		return loop
	}
	return nil
}

// Axes returns the loops that span the launch's box, outermost first.
func (l *Launch) Axes() []*Loop { return l.Loop().Axes() }

// A View is an array that a kernel uses: elements Lo up to Hi of the Len at Base, or what Hops lead to from them.
type View struct {
	Base, Lo, Hi, Len *Value
	// Overwritten counts distinct bytes that the kernel is certain to store, and is 0 if it reads any.
	Overwritten *Value
	// Idle is set if only host code around the kernel uses the view.
	Idle bool
	// Internal is set for memory of the runtime's own.
	Internal bool
	Elem     *Type
	Hops     []Hop
	Written  bool
	// Views with the same non-zero Class may be one array.
	Class int
}

// IsPlain reports whether the view is a flat array, or slices of slices and nothing else.
func (v View) IsPlain() bool {
	const maxDepth = 4
	elem := v.Elem
	for _, hop := range v.Hops {
		if elem != SliceHeader || hop.Count >= 0 {
			return false
		}
		elem = hop.Elem
	}
	return len(v.Hops) <= maxDepth
}

// Leaf returns the type of the elements at the end of the view's hops.
func (v View) Leaf() *Type {
	if len(v.Hops) > 0 {
		return v.Hops[len(v.Hops)-1].Elem
	}
	return v.Elem
}

// HoldsSlices reports whether those are slices.
func (v View) HoldsSlices() bool { return v.Leaf() == SliceHeader }

// A Hop follows a pointer held in each element.
type Hop struct {
	// Path leads from the element to the pointer.
	Path []Member
	// Count is the number of elements of type Elem behind it, or ToLen or ToCap.
	Count int64
	Elem  *Type
}

// A Member is a field of a struct, or every element of an array.
type Member struct {
	Of    *Type
	Field int
}

// WholeFootprint is the Overwritten of a view whose every byte the kernel stores.
const WholeFootprint = -1

// Counts that a Hop reads from a slice header.
const (
	ToLen = -1
	ToCap = -2
)
