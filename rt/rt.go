// Package rt is the interface between generated code and the runtime. Programs do not call it.
//
// Names here keep their meaning for as long as the Version constant that generated code
// mentions exists.
package rt

import (
	"github.com/sinter-go/sinter/internal/runtime/launch"
	"github.com/sinter-go/sinter/internal/runtime/strand"
)

// Version1 is mentioned by code generated for this interface.
const Version1 = true

// The data that describes a launch; package launch documents each.
type (
	Module      = launch.Module
	Site        = launch.Site
	Place       = launch.Place
	Kernel      = launch.Kernel
	Launch      = launch.Launch
	Task        = launch.Task
	Fault       = launch.Fault
	View        = launch.View
	ViewShape   = launch.ViewShape
	Hop         = launch.Hop
	Repeat      = launch.Repeat
	Mixed       = launch.Mixed
	Accumulator = launch.Accumulator
	GPUKernel   = launch.GPUKernel
	Form        = launch.Form
	Home        = launch.Home
	Extent      = launch.Extent
	Pending     = launch.Pending
	Reach       = launch.Reach
	Term        = launch.Term
	Touch       = launch.Touch
)

// The data that describes a kernel's frames.
type (
	StrandPlan  = strand.Plan
	StrandPoint = strand.Point
)

// Counts that a Hop reads from the slice header.
const (
	ToLen = launch.ToLen
	ToCap = launch.ToCap
)

// Unknown stands for a size that only a kernel can compute.
const Unknown = launch.Unknown
