package main

import (
	"testing"

	"github.com/sinter-go/sinter/examples/internal/demotest"
)

func TestUnderMPI(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts MPI jobs")
	}
	demotest.SameUnderMPI(t, main, "-nas S", "launches", "plain Go time", "speed-up")
}
