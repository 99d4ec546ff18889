package compiler_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/sinter-go/sinter/internal/compiler"
	"github.com/sinter-go/sinter/internal/compiler/explain"
	"github.com/sinter-go/sinter/internal/compiler/front"
)

var (
	goExample     = regexp.MustCompile("(?s)```go\n(.*?)```")
	launchComment = regexp.MustCompile(`// (\d+) launch`)
)

const exampleHeader = `package manual; import ("math"; "github.com/sinter-go/sinter/par"); var _ = math.Pi; `

// Each example says how many launches it makes, or which of its lines are refused.
func TestTheManualsExamples(t *testing.T) {
	var pages []byte
	for _, name := range []string{"language.md", "nesting.md", "ensembles.md", "phrasebook.md", "../README.md"} {
		page, err := os.ReadFile(filepath.Join("..", "..", "docs", name))
		if err != nil {
			t.Fatal(err)
		}
		pages = append(pages, page...)
	}
	dir, err := filepath.Abs(filepath.Join("testdata", "manual"))
	if err != nil {
		t.Fatal(err)
	}
	examples := goExample.FindAllStringSubmatch(string(pages), -1)
	if len(examples) == 0 {
		t.Fatal("the page has no examples")
	}
	for _, example := range examples {
		source := exampleHeader + "\n" + example[1]
		world, err := front.LoadOverlaid(dir, map[string][]byte{filepath.Join(dir, "example.go"): []byte(source)}, ".")
		if err != nil {
			t.Fatal(err)
		}
		pkg, err := compiler.Compile(world, world.Roots[0], dir, nil)
		if refusals := commentsIn("example.go", source, "refused"); len(refusals) > 0 {
			checkRefusals(t, err, refusals)
			continue
		}
		want := launchComment.FindStringSubmatch(source)
		if err != nil || want == nil {
			t.Errorf("%s\nmust compile, and say how many launches it makes: %v", example[1], err)
		} else if got := explain.Text(pkg.Explain("")); fmt.Sprint(strings.Count(got, ": launch ")) != want[1] {
			t.Errorf("want %s launches:\n%s", want[1], got)
		}
	}
}
