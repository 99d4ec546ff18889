package devicetest

import (
	"fmt"
	"testing"
)

func TestASampleKeepsEachSubjectOnOneAccelerator(t *testing.T) {
	t.Setenv(OnlyVariable, "")
	t.Setenv(SampleVariable, "1")
	onOpenCL := 0
	for i := range 300 {
		subject := fmt.Sprint("case", i)
		if Takes("opencl", subject) == Takes("cuda", subject) || !Takes("cpu", subject) || !Takes("opencl:0,1", subject) {
			t.Fatalf("%s is left out, or run twice", subject)
		} else if Takes("opencl", subject) {
			onOpenCL++
		}
	}
	if onOpenCL < 75 || onOpenCL > 125 {
		t.Errorf("opencl takes %d of 300", onOpenCL)
	}
	if t.Setenv(OnlyVariable, "opencl,cuda"); !Takes("opencl", "case") || !Takes("cuda", "case") {
		t.Error("a device that is named leaves something out")
	}
}
