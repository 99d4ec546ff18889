package strand

import (
	"fmt"
	"math"
)

// ModeVariable names the environment variable that overrides the policy, for measuring.
const ModeVariable = "SINTER_AGGREGATION"

// A Mode is a value of that.
type Mode string

// The modes.
const (
	// Usual decides from the counts.
	Usual Mode = ""
	// InParent has every child loop run in its parent.
	InParent Mode = "parent"
	// InGrid shares out every child loop, however short, and ends a launch of a recursion as early as it can.
	InGrid Mode = "grid"
)

// ModeOf checks the text of the variable.
func ModeOf(text string) (Mode, error) {
	if mode := Mode(text); mode == Usual || mode == InParent || mode == InGrid {
		return mode, nil
	}
	return "", fmt.Errorf("%s=%s is neither %s nor %s", ModeVariable, text, InParent, InGrid)
}

// A Policy is the sizes that suit a device.
type Policy struct {
	Mode Mode
	// forks is how many strands a recursion should have, and pieces how many the long child loops should make together.
	forks, pieces int
	// budget is the least that a strand may spend in a launch, in iterations of a small loop.
	budget int
	// A piece should have pieceWork operations, and a child loop is long if it would make longPieces of them.
	pieceWork  float64
	longPieces int
}

// PolicyFor returns that of a GPU, or of a processor.
func PolicyFor(mode Mode, gpu bool) Policy {
	switch {
	case mode == InGrid:
		return Policy{Mode: mode, forks: 24, pieces: 24, budget: 1}
	case gpu:
		return Policy{Mode: mode, forks: 8192, pieces: 1024, budget: 1024, pieceWork: 1 << 14, longPieces: 16}
	}
	return Policy{Mode: mode, forks: 256, pieces: 256, budget: 8192, pieceWork: 1 << 17, longPieces: 16}
}

const (
	// A parent with fewer children than a sixteenth of the parents is a small part of the launch, however many that is.
	parentsPerChild = 16
	// vastWork is more children than a launch will have, and so bounds how many parents can have many.
	vastWork = 1 << 36
	// never is a threshold that no loop exceeds.
	never = math.MaxInt
)

// Capacity returns how many of a launch's parents can pause.
func (p Policy) Capacity(parents float64) int {
	const mostInGrid = 1 << 22
	switch p.Mode {
	case InParent:
		return 0
	case InGrid:
		return int(min(parents, mostInGrid))
	}
	return int(min(parents, vastWork*parentsPerChild/max(parents, 1)))
}

// HasEnough reports whether a launch is better shared out among some members by its parents than by its children.
func (p Policy) HasEnough(parents float64, members int) bool {
	return p.Mode != InGrid && parents >= float64(parentsPerChild*members)
}

// Threshold returns how many children a parent runs by itself, and the fewest that make a piece, given the operations in each.
// Children with loops of their own may hide any amount of work, so a few parents keep none of those.
func (p Policy) Threshold(parents, cost float64, nested bool) (threshold, grain int) {
	grain = int(max(p.pieceWork/cost, 1))
	switch {
	case p.Capacity(parents) == 0:
		return never, grain
	case p.Mode == InGrid || nested && parents < parentsPerChild:
		return 0, grain
	}
	return max(grain*p.longPieces, int(min(parents/parentsPerChild, math.MaxInt32))), grain
}
