package explain

import "github.com/sinter-go/sinter/internal/compiler/emit"

// onMembers notes what keeps a group or an MPI job from giving each member only its own part of the arrays.
func (e *explainer) onMembers(k *emit.Kernel, tiling emit.Tiling) (notes []string) {
	const several = "on several GPUs or ranks "
	switch l := k.Launch; {
	case l.Processor:
		return []string{several + "these loops run apart too"}
	case l.HostOnly != "":
		return []string{several + "it is not split, and each host runs all of it: " + l.HostOnly}
	case tiling.Reach == nil:
		notes = append(notes, several+"each needs the whole of every array: "+tiling.NoReach)
	default:
		notes = append(notes, e.aboutEach(tiling.Reach.Unforeseen(func(t emit.Touch) bool { return !k.Views[t.View].Internal }), several+"each may need all that the index at %s could name",
			several+"each may need all that the indices at %s could name"))
	}
	for i, sharing := range emit.SharingOf(e.program.Builder, k) {
		if view := k.Views[i]; !view.Written || sharing.Unit != nil || view.Idle || view.Internal {
			continue
		} else if sharing.Pos.IsValid() {
			notes = append(notes, several+"it runs on one where they would share an element: what the update at "+e.report.Place(sharing.Pos)+" does depends on its order")
		} else if view.Leaf().HasPointers && (tiling.Reach == nil || tiling.Reach.Unforeseen(func(t emit.Touch) bool { return t.View == i && t.Write }) != nil) {
			notes = append(notes, several+"it runs on one where they would share an element that holds pointers")
		}
	}
	return notes
}
