package analysis

import (
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// A Reduction is a place outside a loop that its iterations update together.
type Reduction struct {
	ir.Place
	Type *ir.Type
	// Op is how updates combine. It is OpAssign for a Best's key and what goes with it.
	Op ir.Op
	// Order is set for a key, and With lists the places assigned along with it.
	Order *ir.Order
	With  []ir.Place
	// Follower is set for those places, whose own With is the key.
	Follower bool
	// Stmt is the update that this describes.
	Stmt ir.Stmt
}

// Start returns the value that a private copy starts from.
func (r Reduction) Start(b *ir.Builder) *ir.Value {
	if r.Order != nil {
		return b.Extreme(r.Type, !r.Order.Greatest)
	}
	return b.Identity(r.Op, r.Type)
}

// HasHit reports whether a part of the reduction must also record that it was assigned.
func (r Reduction) HasHit() bool { return r.Op == ir.OpAssign && !r.Follower }

// Agrees reports whether two updates of one place combine in the same way.
func (r Reduction) Agrees(other Reduction) bool {
	sameOrder := r.Order == other.Order || r.Order != nil && other.Order != nil && *r.Order == *other.Order
	return r.Op == other.Op && r.Follower == other.Follower && sameOrder && slices.Equal(r.With, other.With)
}

// Updates describes each update in loop of a place that is the same in every iteration.
func Updates(loop *ir.Loop) []Reduction {
	scope := ir.ScopeOf(loop)
	var all []Reduction
	followers := map[ir.Stmt][]ir.Place{}
	for s := range ir.Walk(loop) {
		var r Reduction
		switch s := s.(type) {
		case *ir.Update:
			r = Reduction{Place: s.Place, Type: s.Value.Type, Op: s.Op, Follower: followers[s] != nil, With: followers[s]}
		case *ir.Best:
			r = Reduction{Place: s.Key, Type: s.Value.Type, Op: ir.OpAssign, Order: &s.Order}
			for assign := range ir.Find[*ir.Update](s.Body...) {
				r.With, followers[assign] = append(r.With, assign.Place), []ir.Place{s.Key}
			}
		default:
			continue
		}
		if r.Stmt = s; r.Var != nil && !scope.Declares[r.Var] || r.Addr != nil && !scope.Varies(r.Addr) {
			all = append(all, r)
		}
	}
	return all
}

// Reductions lists the Vars that loop reduces into, in order of first update.
func Reductions(loop *ir.Loop) []Reduction {
	seen := map[*ir.Var]bool{nil: true}
	return slices.DeleteFunc(Updates(loop), func(r Reduction) bool {
		repeated := seen[r.Var]
		seen[r.Var] = true
		return repeated
	})
}
