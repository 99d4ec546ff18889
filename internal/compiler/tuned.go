package compiler

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/diag"
	"github.com/sinter-go/sinter/internal/compiler/origin"
	"github.com/sinter-go/sinter/internal/compiler/tuning"
)

// lower runs the front end with the package's tuning. What a function uses is known only afterwards,
// so it runs again if a choice turns out to be for other source.
func (p *Package) lower() {
	choices, given := p.world.Trials[p.source.PkgPath]
	if !given {
		var err error
		if choices, err = tuning.Read(p.source.Dir); err != nil {
			p.report.Refuse(diag.Refusal{
				Pos:   p.source.Syntax[0].Package,
				Cause: fmt.Sprintf("%s cannot be used: %v", tuning.Name, err), Advice: "delete it, or run sinter tune again",
			})
			return
		}
	}
	if p.program = p.world.Lower(p.source, choices, p.report); len(choices) == 0 || p.report.Err() != nil {
		return
	}
	p.tuned = maps.Clone(choices)
	sums := p.SourceSums()
	for name, entry := range choices {
		if sum, marked := sums[name]; marked && entry.Source != sum {
			p.lapsed = append(p.lapsed, name)
			delete(p.tuned, name)
		} else if !marked && name != "main" && p.source.ForTest == "" {
			p.strays = append(p.strays, name)
		}
	}
	if len(p.lapsed) > 0 {
		p.world, p.trace = p.world.Tracing(p.trace.Only)
		p.program = p.world.Lower(p.source, p.tuned, p.report)
	}
}

// SourceSums returns a hash of each marked function with all that it uses, by the function's name.
func (p *Package) SourceSums() map[string]string { return origin.Of(p.world, p.source, p.trace).Sums() }

// Warnings say which tuning was left out.
func (p *Package) Warnings() (warnings []string) {
	file := filepath.Join(p.source.Dir, tuning.Name)
	for _, name := range slices.Sorted(slices.Values(p.lapsed)) {
		warnings = append(warnings, fmt.Sprintf("%s: %s was edited since it was tuned, and is compiled as usual; run sinter tune again", file, name))
	}
	for _, name := range slices.Sorted(slices.Values(p.strays)) {
		warnings = append(warnings, fmt.Sprintf("%s: %s is no marked function, so its entry does nothing; a method is written Type.Method", file, name))
	}
	return warnings
}
