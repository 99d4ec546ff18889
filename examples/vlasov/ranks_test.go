package main

import (
	"testing"

	"github.com/sinter-go/sinter/examples/internal/demotest"
)

func TestUnderMPI(t *testing.T) { demotest.SameUnderMPI(t, main, "-nx 8 -nv 32 -time 20") }
