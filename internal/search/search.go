// Package search looks for the choices with which each marked function of a program runs fastest.
//
// It tries one change at a time, on all the functions at once, and each keeps those that it gains from. Machines are noisy,
// so a change must win a match: many pairs of runs in alternating order. What is left must then win another against no tuning at all.
package search

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/sinter-go/sinter/internal/compiler/technique"
)

// A Function is a marked one.
type Function struct{ Package, Name string }

// A Plan holds the choices of the functions that depart from the usual.
type Plan map[Function]technique.Choice

// Times are the seconds that a run spends in each function's twin.
type Times map[Function]float64

// A Subject is the program that is being tuned.
type Subject interface {
	// Build returns a name for the program with a plan, which is the same wherever the code is.
	Build(Plan) (program string, err error)
	// Run gives up after limit, unless that is 0.
	Run(program string, limit time.Duration) (Times, error)
}

// A Gain is a function's choice, and how many times as fast as with none it then ran.
type Gain struct {
	technique.Choice
	Speedup float64
	// KeepsSaved is set, and nothing else, if that has not beaten the function's saved choice.
	KeepsSaved bool
}

const (
	// leastGain is the least speed-up worth keeping, and leastShare the least part of the time worth tuning.
	leastGain, leastShare = 1.03, 0.01
	// A match has so many pairs of runs, of which the challenger may lose one. By chance it would win one match in 16, or in 93.
	heatPairs, finalPairs = 7, 10
	// glimpses is how many runs show whether a change is worth a match. The first may compile an accelerator's kernels.
	glimpses = 2
)

// Changes returns those worth trying, the likeliest first.
func Changes(accelerator bool) []technique.Choice {
	changes := []technique.Choice{{Unfused: true}}
	names := []technique.Set{technique.Marching, technique.SharedTiles, technique.ReadOnly}
	if !accelerator {
		changes = append(changes, technique.Choice{Tiles: 0.25}, technique.Choice{Tiles: 0.5}, technique.Choice{Tiles: 2}, technique.Choice{Tiles: 4})
		names = []technique.Set{
			technique.Temporal, technique.Blocking, technique.Streaming, technique.Prefetch, technique.Registers, technique.InFlight, technique.Interchange,
		}
	}
	for _, name := range append([]technique.Set{technique.Layout, technique.Recomputation}, append(names, technique.Aggregation)...) {
		changes = append(changes, technique.Choice{Off: name})
	}
	return changes
}

// A Search is one for a subject.
type Search struct {
	Subject
	// It tries the Changes in turn, while the Budget lasts. Progress hears of each.
	Changes  []technique.Choice
	Budget   time.Duration
	Progress io.Writer
	// Saved is from an earlier search, which may have had more time, or another device.
	Saved Plan

	// limit ends a run that has plainly lost.
	limit time.Duration
}

// ErrNoCalls says that there is nothing to tune.
var ErrNoCalls = errors.New("the program finished no call of a twin in your own modules")

// Run returns an entry for each function that takes a fair part of the time. Its choice is the zero one if nothing was faster.
func (s *Search) Run() (map[Function]Gain, error) {
	untuned, err := s.Build(nil)
	if err != nil {
		return nil, err
	}
	start := time.Now()
	times, err := s.glimpse(untuned)
	if err != nil {
		return nil, err
	}
	s.limit = 2*time.Since(start) + time.Second
	functions := s.worthTuning(times)
	if len(functions) == 0 {
		return nil, ErrNoCalls
	}
	best, champion, deadline := Plan{}, untuned, time.Now().Add(s.Budget)
	for i, change := range s.Changes {
		if time.Now().After(deadline) {
			s.say("out of time, with %d of %d changes untried", len(s.Changes)-i, len(s.Changes))
			break
		}
		speedups, err := s.try(best, change, functions, champion)
		if err != nil {
			return nil, err
		}
		for f := range speedups {
			best[f] = best[f].With(change)
		}
		if champion, err = s.Build(best); err != nil {
			return nil, err
		}
	}
	speedups, err := s.final(champion, untuned, slices.Collect(maps.Keys(best)))
	if err != nil {
		return nil, err
	}
	gains := map[Function]Gain{}
	for _, f := range functions {
		if gains[f] = (Gain{Speedup: 1}); speedups[f] > 0 {
			gains[f] = Gain{Choice: best[f], Speedup: speedups[f]}
		}
	}
	return gains, s.defendSaved(gains)
}

// final is a long match, which a run that is far slower ends with no winner.
func (s *Search) final(challenger, champion string, functions []Function) (Times, error) {
	speedups, err := s.match(challenger, champion, functions, finalPairs)
	if errors.Is(err, ErrTooSlow) {
		return nil, nil
	}
	return speedups, err
}

// defendSaved lets a new choice, or none at all, replace a saved one only by beating it.
func (s *Search) defendSaved(gains map[Function]Gain) error {
	found, held := Plan{}, Plan{}
	var contested []Function
	for f, gain := range gains {
		found[f], held[f] = gain.Choice, gain.Choice
		if saved, ok := s.Saved[f]; ok && saved != gain.Choice {
			held[f], contested = saved, append(contested, f)
		}
	}
	if len(contested) == 0 {
		return nil
	}
	challenger, errFound := s.Build(found)
	holder, errHeld := s.Build(held)
	if err := cmp.Or(errFound, errHeld); err != nil {
		return err
	}
	// The saved choice may be the one that is far slower.
	s.limit = 0
	winners, err := s.final(challenger, holder, contested)
	for _, f := range contested {
		if winners[f] == 0 {
			gains[f] = Gain{KeepsSaved: true}
		}
	}
	return err
}

func (s *Search) say(format string, args ...any) {
	// The search is no worse for it.
	_, _ = fmt.Fprintf(s.Progress, format+"\n", args...)
}

func (s *Search) worthTuning(times Times) (functions []Function) {
	total := 0.0
	for _, seconds := range times {
		total += seconds
	}
	for f, seconds := range times {
		if seconds >= leastShare*total {
			functions = append(functions, f)
		} else {
			s.say("%s is left as it is, because it takes under %g%% of the time", f.Name, 100*leastShare)
		}
	}
	return functions
}

// try returns the speed-ups of the functions that gain from a change.
func (s *Search) try(best Plan, change technique.Choice, functions []Function, champion string) (Times, error) {
	plan := Plan{}
	for _, f := range functions {
		plan[f] = best[f].With(change)
	}
	challenger, err := s.Build(plan)
	if err != nil || challenger == champion {
		return nil, err
	}
	ours, err := s.glimpse(challenger)
	if err != nil {
		return nil, s.dismiss(change, err)
	}
	theirs, err := s.glimpse(champion)
	if err != nil {
		return nil, s.dismiss(change, err)
	}
	hopeful := slices.DeleteFunc(slices.Clone(functions), func(f Function) bool { return theirs[f] <= ours[f] })
	speedups, err := s.match(challenger, champion, hopeful, heatPairs)
	if err != nil {
		return nil, s.dismiss(change, err)
	} else if len(speedups) == 0 {
		s.say("%s: no gain", change)
	}
	for f, speedup := range speedups {
		s.say("%s: %.2fx in %s", change, speedup, f.Name)
	}
	return speedups, nil
}

// ErrTooSlow is what a Subject returns for a run that has reached its limit.
var ErrTooSlow = errors.New("it is far slower")

// dismiss lets the search go on after a run that was only slow.
func (s *Search) dismiss(change technique.Choice, err error) error {
	if errors.Is(err, ErrTooSlow) {
		s.say("%s: %v", change, err)
		return nil
	}
	return fmt.Errorf("in the trial %q: %w", change.String(), err)
}
