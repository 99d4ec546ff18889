package compiler

import (
	"path/filepath"
	"regexp"
	"testing"

	"github.com/sinter-go/sinter/internal/compiler/front"
)

func TestAPanicNamesItsFunctionAndHidesNoRefusal(t *testing.T) {
	dir, err := filepath.Abs(filepath.Join("testdata", "defects"))
	if err != nil {
		t.Fatal(err)
	}
	world, err := front.Load(dir, ".")
	if err != nil {
		t.Fatal(err)
	}
	_, err = CompileAll(world, world.Roots, dir, nil, func(p *Package) error {
		if p.program.Funcs[0].Name == "Unlucky" {
			panic("oops")
		}
		return nil
	})
	want := `^defects\.go:6:6: internal error compiling Unlucky: oops \(compiler/defect_test\.go:\d+\); .*\ndefects\.go:14:\d+: .*depends on its order.*$`
	if err == nil || !regexp.MustCompile(want).MatchString(err.Error()) {
		t.Errorf("got %v", err)
	}
}
