package compiler_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sinter-go/sinter/internal/compiler/diag"
	"github.com/sinter-go/sinter/internal/compiler/front"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// A line's "touches" comment lists the regions of its host statements, or says that they can reach anything.
func TestHostStatementsSayWhatTheyTouch(t *testing.T) {
	dir := filepath.Join("testdata", "touches")
	world, err := front.Load(dir, ".")
	if err != nil {
		t.Fatal(err)
	}
	report := &diag.Report{Fset: world.Fset, Dir: dir}
	program := world.Lower(world.Roots[0], nil, report)
	if err := report.Err(); err != nil {
		t.Fatal(err)
	}
	got := map[int][]string{}
	for _, fn := range program.Funcs {
		defs := ir.ScopeOf(fn.Body...).Defs
		for s := range ir.Find[*ir.Go](fn.Body...) {
			line := world.Fset.Position(s.Pos).Line
			got[line] = append(got[line], describeTouches(s, defs)...)
		}
	}
	source, err := os.ReadFile(filepath.Join(dir, "touches.go"))
	if err != nil {
		t.Fatal(err)
	}
	for i, line := range strings.Split(string(source), "\n") {
		statement, want, _ := strings.Cut(line, "// touches: ")
		words, hasHostCode := got[i+1]
		if hasHostCode && (len(words) == 0 || words[len(words)-1] == "deferred") {
			words = append(words, "nothing")
		}
		if text := strings.Join(words, " | "); text != want {
			t.Errorf("line %d: %s touches %q, want %q", i+1, strings.TrimSpace(statement), text, want)
		}
	}
}

func describeTouches(s *ir.Go, defs map[*ir.Value]ir.Stmt) (words []string) {
	if s.Deferred {
		words = append(words, "deferred")
	}
	if !s.Contained {
		words = append(words, "anything")
	}
	for _, region := range s.Touches {
		count := "some"
		if load, ok := defs[region.Count].(*ir.Load); ok {
			count = map[int]string{1: "len", 2: "cap"}[load.Addr.Field()]
		} else if region.Count.IsConst() {
			count = fmt.Sprint(region.Count.Int())
		}
		words = append(words, count+" "+region.Elem.String())
	}
	return words
}
