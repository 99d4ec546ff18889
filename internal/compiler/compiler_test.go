package compiler_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sinter-go/sinter/internal/compiler"
	"github.com/sinter-go/sinter/internal/compiler/explain"
	"github.com/sinter-go/sinter/internal/compiler/front"
)

// Each folder of testdata is a package whose comments say what the compiler must make of it.

// compile returns what the compiler makes of a folder, and the comments there that start with
// keyword, by file:line.
func compile(t *testing.T, folder, keyword string) (*compiler.Package, map[string][]string, error) {
	t.Helper()
	dir, err := filepath.Abs(filepath.Join("testdata", folder))
	if err != nil {
		t.Fatal(err)
	}
	world, err := front.Load(dir, ".")
	if err != nil {
		t.Fatal(err)
	}
	comments := map[string][]string{}
	paths, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		maps.Copy(comments, commentsIn(filepath.Base(path), string(source), keyword))
	}
	if len(comments) == 0 {
		t.Fatalf("%s has no %s comments", folder, keyword)
	}
	pkg, err := compiler.Compile(world, world.Roots[0], dir, nil)
	return pkg, comments, err
}

func commentsIn(file, source, keyword string) map[string][]string {
	comments := map[string][]string{}
	for i, line := range strings.Split(source, "\n") {
		if _, text, ok := strings.Cut(line, "// "+keyword+": "); ok {
			comments[fmt.Sprintf("%s:%d", file, i+1)] = strings.Split(strings.TrimSpace(text), " | ")
		}
	}
	return comments
}

var functionHeading = regexp.MustCompile(`(?m)^(\S+): func .*$`)

// A function's "want" comment starts with how many launches must remain. The rest must appear
// in its explanation, or after a ! must not.
func TestPlans(t *testing.T) {
	pkg, wants, err := compile(t, "plans", "want")
	if err != nil {
		t.Fatal(err)
	}
	text := explain.Text(pkg.Explain(""))
	explanations := functionHeading.Split(text, -1)[1:]
	headings := functionHeading.FindAllStringSubmatch(text, -1)
	if len(headings) != len(wants) {
		t.Errorf("%d functions explained, %d described", len(headings), len(wants))
	}
	for i, heading := range headings {
		want, got := wants[heading[1]], explanations[i]
		if launches := fmt.Sprint(strings.Count(got, ": launch ")); launches != want[0] {
			t.Errorf("%s: %s launches, want %s:%s", heading[0], launches, want[0], got)
		}
		for _, phrase := range want[1:] {
			if phrase, absent := strings.CutPrefix(phrase, "!"); strings.Contains(got, phrase) == absent {
				t.Errorf("%s: %q should be there: %t:%s", heading[0], phrase, !absent, got)
			}
		}
	}
}

var refusalLine = regexp.MustCompile(`(?m)^(\S+\.go:\d+):\d+: (.*)$`)

// Exactly the lines with a "refused" comment must be refused, in words that include it.
func TestRefusals(t *testing.T) {
	for _, folder := range []string{"unsupported", "races"} {
		_, wants, err := compile(t, folder, "refused")
		checkRefusals(t, err, wants)
	}
}

func checkRefusals(t *testing.T, err error, wants map[string][]string) {
	t.Helper()
	if err == nil {
		t.Fatalf("nothing is refused, want %v", wants)
	}
	got := map[string][]string{}
	for _, match := range refusalLine.FindAllStringSubmatch(err.Error(), -1) {
		if got[match[1]] = append(got[match[1]], match[2]); wants[match[1]] == nil {
			t.Errorf("unexpected: %s", match[0])
		}
	}
	for place, phrases := range wants {
		for _, phrase := range phrases {
			if !slices.ContainsFunc(got[place], func(message string) bool { return strings.Contains(message, phrase) }) {
				t.Errorf("%s: got %q, want %q", place, got[place], phrase)
			}
		}
	}
}
