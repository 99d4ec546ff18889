package gocode

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/arrange"
	"github.com/sinter-go/sinter/internal/compiler/emit"
)

// tilingFields spells what the runtime needs to cut a kernel, for the caches or for the members of a device.
func (f *File) tilingFields(t emit.Tiling) string {
	if t.Reach == nil {
		return ""
	}
	var text strings.Builder
	fmt.Fprintf(&text, "Blocked: %t, Skewed: %t, Reach: &%s{\nTerms: []%s{", t.Blocked, t.Skewed, f.rt("Reach"), f.rt("Term"))
	for i, term := range t.Reach.Terms {
		text.WriteString(map[bool]string{true: "\n", false: " "}[i%6 == 0] + f.term(term) + ",")
	}
	return text.String() + "\n},\n" + f.touches("Touches", t.Reach.Touches) + f.touches("Headers", t.Reach.Headers) + "},\n"
}

func (f *File) touches(field string, touches []emit.Touch) string {
	if len(touches) == 0 {
		return ""
	}
	text := fmt.Sprintf("%s: []%s{\n", field, f.rt("Touch"))
	for _, touch := range touches {
		text += fmt.Sprintf("{View: %d, When: %d, Subscripts: %#v, Size: %s, Write: %t},\n", touch.View, touch.When, touch.Subscripts, f.sizeOf(touch.Type), touch.Write)
	}
	return text + "},\n"
}

// arrangementFields spells what a kernel's machine code asks of the runtime.
func arrangementFields(k arrange.Kernel) (text string) {
	if len(k.Shortest) > 0 {
		text += fmt.Sprintf("Shortest: %#v,\n", k.Shortest)
	}
	if slices.Max(k.Together[:]) > 0 {
		text += fmt.Sprintf("Together: %#v, Order: %#v,\n", k.Together, k.Order)
	}
	return text
}

func (f *File) term(t emit.Term) string {
	text := fmt.Sprintf("{Op: %q", t.Op)
	switch {
	case t.Of == nil:
		for i, operand := range []int{t.X, t.Y, t.Z} {
			if operand != 0 {
				text += fmt.Sprintf(", %c: %d", "XYZ"[i], operand)
			}
		}
	case t.X < 0:
		text += ", X: " + call("int", f.sizeOf(t.Of))
	default:
		text += ", X: " + call("int", f.offsetOf(t.Of, t.X))
	}
	return text + "}"
}
