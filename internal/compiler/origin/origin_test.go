package origin_test

import (
	"fmt"
	"go/format"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"github.com/sinter-go/sinter/internal/compiler/diag"
	"github.com/sinter-go/sinter/internal/compiler/front"
	"github.com/sinter-go/sinter/internal/compiler/ir"
	"github.com/sinter-go/sinter/internal/compiler/origin"
	"github.com/sinter-go/sinter/internal/fingerprint"
)

// A program is the sources, and the way they are built, some time after they were generated from.
type program struct {
	*testing.T
	files map[string]string
	build fingerprint.Build
}

type edit func(*program)

func replace(file, old, replacement string) edit {
	return func(p *program) {
		if !strings.Contains(p.files[file], old) {
			p.Fatalf("%s lacks %q", file, old)
		}
		p.files[file] = strings.ReplaceAll(p.files[file], old, replacement)
	}
}

func add(file, declarations string) edit {
	return func(p *program) { p.files[file] = "package " + path.Dir(file) + "\n" + declarations }
}

func remove(file string) edit { return func(p *program) { delete(p.files, file) } }

func rename(from, to string) edit {
	return func(p *program) { p.files[to] = p.files[from]; delete(p.files, from) }
}

func everywhere(change func(string) string) edit {
	return func(p *program) {
		for name, text := range p.files {
			p.files[name] = change(text)
		}
	}
}

func all(edits ...edit) edit {
	return func(p *program) {
		for _, e := range edits {
			e(p)
		}
	}
}

func otherPlatform(p *program) { p.build.Settings["-tags"] = "other" }

func testBinary(p *program) { p.build.Tested = "example.com/user/app" }

func gofmt(text string) string {
	tidy, _ := format.Source([]byte(text))
	return string(tidy)
}

const app, helpers, declared = "app/app.go", "app/helpers.go", "app/types.go"

// Each edit must make exactly the listed twins stale, with a message that says so.
var edits = []struct {
	name        string
	edit        edit
	stale, says string
}{
	{"nothing", all(), "", ""},
	{"comments", everywhere(func(s string) string { return strings.ReplaceAll(s, "{\n", "{ // why\n/* and\nhow */\n") }), "", ""},
	{"comment after a directive", replace(app, "compile fma", "compile  fma // faster\n// More."), "", ""},
	{"CRLF", everywhere(func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") }), "", ""},
	{"byte order mark", everywhere(func(s string) string { return "\uFEFF" + s }), "", ""},
	{"gofmt", everywhere(gofmt), "", ""},
	{"lines joined", replace(app, "count(\n\t\tx,\n\t)", "count(x)"), "", ""},
	{"lines split", replace(helpers, "{ return 2 * v }", "{\n\treturn 2 *\n v\n}"), "", ""},

	{"the function", replace(app, "+ second", "- second"), "Scale", "Scale (app.go:28) was edited"},
	{"a string", replace(app, "`a\n", "`a \n"), "Show", "Show"},
	{"inlined callee", replace(helpers, "2 * v", "3 * v"), "Scale", "twice (helpers.go:3) was edited"},
	{"plain callee's callee", replace(helpers, "calls++", "calls--"), "Root", "bump"},
	{"unrelated function", replace(helpers, "return unused", "return 0"), "", ""},
	{"callee removed", replace(helpers, "func twice", "func thrice"), "Scale", "twice was removed or renamed"},

	{"constant's constant", replace(app, "base   = 3", "base = 4"), "Scale", "base"},
	{"neighbouring constant", replace(app, "unused = 9", "unused, more = 10, 11\nmost = 12"), "", ""},
	{"iota shifted", replace(app, "\tsecond\n", "\textra\n\tsecond\n"), "Scale", "second"},
	{"iota's expression", replace(app, "first = iota", "first = 1 << iota"), "Scale", "second"},
	{"iota extended", replace(app, "\tthird\n", "\tlast\n\tthird\n"), "", ""},
	{"variable's type", replace(app, "= 1.5, 0", "= float32(1.5), 0"), "Scale", "offset"},
	{"plain callee's variable", replace(app, "var calls int", "var calls int8"), "Root", "calls"},
	{"variable made a constant", replace(app, "var offset", "const offset"), "Scale", "offset"},

	{"fields swapped", replace(declared, "Mass, Charge", "Charge, Mass"), "Grid.Mass", "particle"},
	{"unused field", replace(declared, "Volume float64", "Volume [2]float64"), "Grid.Mass", "Cell"},
	{"neighbouring type", replace(declared, "n int", "n, m int"), "", ""},
	{"method", replace(declared, "9.81", "9.8"), "Grid.Mass", "particle.weight"},
	{"unrelated methods", all(replace(declared, "= nil", "= g.cells[:0]"), replace(declared, "l + 1", "l + 2"), replace(declared, `"grid"`, `""`)), "", ""},
	{"unrelated new method", add("app/new.go", "func (c Cell) Empty() bool { return true }"), "", ""},
	{"method that fmt calls", replace(declared, `"label"`, `"tag"`), "Show", "Label.String"},
	{"new method that fmt calls", add("app/new.go", `func (Label) Error() string { return "" }`), "Show", "Label.Error (new.go:2) is new"},
	{"method of a type argument", replace(declared, "return s.s", "return -s.s"), "Generic", "Square.Side"},
	{"promoted method hidden", add("app/new.go", "func (c *Cell) weight() float64 { return 0 }"), "Grid.Mass", "Cell.weight"},
	{"promoted method hidden through an alias", add("app/new.go", "func (cell) weight() float64 { return 0 }"), "Grid.Mass", "Cell.weight"},
	{"promoted field hidden", add("app/new.go", "func (c Cell) Charge() {}"), "Grid.Mass", "Cell.Charge"},

	{"type that a generic twin is used with", replace("app/chosen.go", "Real float64", "Real float32"), "Total", "Real"},
	{"method behind an interface", replace("app/chosen.go", "e.y[i]++", "e.y[i]--"), "Advance", "euler.Step"},
	{"type behind an interface", replace("app/chosen.go", "rate int", "rate [2]int"), "Advance", "Damped"},
	{"method behind an interface hidden", add("app/new.go", "func (Damped) Step() {}"), "Advance", "Damped.Step"},
	{"method that an assertion asks for", add("app/new.go", "func (quiet) Speak() {}"), "Asks", "quiet.Speak"},

	{"fma added", replace(app, "compile\nfunc Scale", "compile fma\nfunc Scale"), "Scale", "the directive of Scale"},
	{"fma removed", replace(app, "compile fma", "compile"), "Root", "the directive of Root"},
	{"directive removed", replace(app, "//sinter:compile\nfunc Scale", "func Scale"), "Scale", "the directive of Scale"},
	{"callee marked", replace(helpers, "func twice", "//sinter:compile fma\nfunc twice"), "", ""},

	{"import redirected", replace(app, `"math"`, `"example.com/math"`), "Root", "an import that Root"},
	{"import's name given away", replace(app, `"math"`, `std "math"; math "example.com/fast"`), "Root", "an import"},
	{"import spelled out", replace(app, `"math"`, `math "math"; "os"`), "", ""},
	{"dot import dropped", replace("app/untidy.go", `. "example`, `"example`), "Untidy", "an import"},

	{"function moved to a new file", all(replace(helpers, "func twice", "func old"), add("app/new.go", "func twice(v float64) float64 { return 2 * v }")), "", ""},
	{"function moved and edited", all(replace(helpers, "func twice", "func old"), add("app/new.go", "func twice(v float64) float64 { return v }")), "Scale", "twice (new.go:2)"},
	{"file renamed", rename(app, "app/kernels.go"), "", ""},
	{"unrelated file deleted", remove("app/spare.go"), "", ""},
	{"file deleted", remove(helpers), "Scale Root Generic", "removed"},
	{"builtin shadowed", add("app/new.go", "func min(a, b float64) float64 { return a }"), "Root", "min (new.go:2) is new"},
	{"unused builtin shadowed", add("app/new.go", "func max(a, b float64) float64 { return a }"), "", ""},
	{"builtin shadowed by a test", add("app/a_test.go", "func min() {}"), "", ""},
	{"builtin shadowed in a test binary", all(add("app/a_test.go", "func min() {}"), testBinary), "Root", "in tests only"},
	{"builtin shadowed by an external test", all(add("app/a_test.go", "func min() {}"), replace("app/a_test.go", "app", "app_test"), testBinary), "", ""},
	{"builtin shadowed for another system", add("app/new_plan9.go", "func min() {}"), "", ""},

	{"other package", replace("lib/lib.go", "return 7", "return 8"), "Library", "lib.level (lib.go:13) was edited"},
	{"other package's constant", replace("lib/lib.go", "Step = 1", "Step = 2"), "Untidy", "lib.Step"},
	{"other package's unrelated function", replace("lib/lib.go", "return 0", "return 1"), "", ""},
	{"builtin shadowed in the other package", add("lib/new.go", "func len([]float64) int { return 0 }"), "Library", "lib.len"},
	{"other package without sources", remove("lib/lib.go"), "Library Untidy", "package example.com/user/lib was replaced, or has lost"},

	{"file of another platform", all(replace("app/off.go", "= 4", "= 2"), replace("app/off.go", "return 0", "return 2")), "", ""},
	{"platform's callee", replace("app/tick.go", "return 1", "return 2"), "Timed", "tick"},
	{"built for another platform", otherPlatform, "Wide", "width came from a file for (!other)"},
	{"built for a platform that agrees", all(otherPlatform, replace("app/off.go", "= 4", "= 8")), "", ""},
	{"another platform's signature", all(otherPlatform, replace("app/off.go", "int64", "int32")), "Wide Timed", "came from a file"},
}

type generated struct {
	*origin.Origin
	archive *txtar.Archive
	// checks holds the source text of the line of each site.
	checks []string
}

func generate(t *testing.T) generated {
	archive, err := txtar.ParseFile(filepath.Join("testdata", "program.txtar"))
	if err != nil {
		t.Fatal(err)
	}
	checkout, err := filepath.Abs("../../..")
	if err != nil {
		t.Fatal(err)
	}
	files, err := txtar.FS(&txtar.Archive{Files: append(slices.Clone(archive.Files),
		txtar.File{Name: "go.mod", Data: []byte("module example.com/user\ngo 1.26\n")},
		txtar.File{Name: "go.work", Data: fmt.Appendf(nil, "go 1.26.0\nuse .\nuse %q\n", checkout)})})
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GOWORK", filepath.Join(dir, "go.work"))
	loaded, err := front.Load(dir, "./app")
	if err != nil {
		t.Fatal(err)
	}
	world, trace := loaded.Tracing(nil)
	report := &diag.Report{Fset: world.Fset}
	lowered := world.Lower(world.Roots[0], nil, report)
	if err := report.Err(); err != nil {
		t.Fatal(err)
	}
	g := generated{Origin: origin.Of(world, world.Roots[0], trace), archive: archive}
	for _, fn := range lowered.Funcs {
		for check := range ir.Find[*ir.Check](fn.Body...) {
			at := world.Fset.Position(check.Pos)
			if !g.AddSite(check.Pos) {
				t.Errorf("the check at %s has no spot", at)
			}
			g.checks = append(g.checks, strings.Split(string(world.FileText(at.Filename)), "\n")[at.Line-1])
		}
	}
	return g
}

func (g generated) edited(t *testing.T, change edit) (*program, []fs.FS) {
	p := &program{t, map[string]string{}, fingerprint.Build{GOOS: runtime.GOOS, GOARCH: runtime.GOARCH, Settings: map[string]string{}}}
	for _, file := range g.archive.Files {
		p.files[file.Name] = string(file.Data)
	}
	change(p)
	var folders []fs.FS
	for _, pkg := range g.Packages {
		folder := fstest.MapFS{}
		for name, text := range p.files {
			if path.Dir(name) == pkg.Name {
				folder[path.Base(name)] = &fstest.MapFile{Data: []byte(text)}
			}
		}
		folders = append(folders, folder)
	}
	return p, folders
}

func (g generated) staleTwins(verdict *fingerprint.Verdict) (names string, messages []string) {
	for i, twin := range g.Twins {
		if changes := verdict.Changes(i); changes != "" {
			names, messages = names+" "+strings.TrimSuffix(twin.Name, "On"), append(messages, changes)
		}
	}
	return strings.TrimSpace(names), messages
}

func TestOrigin(t *testing.T) {
	g := generate(t)
	for _, c := range edits {
		t.Run(c.name, func(t *testing.T) {
			p, folders := g.edited(t, c.edit)
			stale, messages := g.staleTwins(g.Verify(&p.build, folders))
			if stale != c.stale || slices.ContainsFunc(messages, func(m string) bool { return !strings.Contains(m, c.says) }) {
				t.Errorf("stale: %q, because %q; want %q, because %q", stale, messages, c.stale, c.says)
			}
		})
	}

	t.Run("lines follow comments", func(t *testing.T) {
		p, folders := g.edited(t, all(everywhere(func(s string) string { return strings.ReplaceAll(s, "\n\t\t", "\n// why\n\t\t") }), rename(app, "app/moved.go")))
		verdict := g.Verify(&p.build, folders)
		lineAt := func(spot fingerprint.Spot) string {
			file, line := verdict.Locate(spot)
			return strings.Split(p.files["app/"+file]+p.files["lib/"+file], "\n")[line-1]
		}
		for i, spot := range g.Sites {
			if got := lineAt(spot); got != g.checks[i] {
				t.Errorf("the check in %q is placed in %q", g.checks[i], got)
			}
		}
		for _, frame := range []struct {
			file string
			line int
			want string
		}{{"/home/app/app.go", 40, "\tcount("}, {"app.go", 41, "\t\tx,"}, {"app/example.com/user/lib/lib.go", 9, "\t\tx[i+1] = level()"}} {
			if got := lineAt(g.SpotOf(frame.file, frame.line)); got != frame.want {
				t.Errorf("%s:%d is placed in %q, want %q", frame.file, frame.line, got, frame.want)
			}
		}
	})

	t.Run("release build", func(t *testing.T) {
		p, _ := g.edited(t, otherPlatform)
		verdict := g.Verify(&p.build, nil)
		if stale, messages := g.staleTwins(verdict); stale != "Wide Timed" {
			t.Errorf("stale: %q, because %q", stale, messages)
		}
		for i, spot := range g.Sites {
			file, line := verdict.Locate(spot)
			if got := strings.Split(p.files["app/"+file]+p.files["lib/"+file], "\n")[line-1]; got != g.checks[i] {
				t.Errorf("the check in %q is placed in %q", g.checks[i], got)
			}
		}
	})
}
