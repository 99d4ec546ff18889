package origin

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/front"
	"github.com/sinter-go/sinter/internal/compiler/ir"
)

const (
	// Pattern matches what the go command takes for Go files. It cannot name them, because a file
	// that is added later may change what a twin's function means.
	Pattern = "[^._]*.go"
	// LentVariable holds a package's sources for the twins of other packages. They reach it through the linker,
	// which leaves it empty if it is not there, and leaves it out of programs that have no such twin.
	LentVariable = "_sinterLentSources"
	// LayoutVariable ends the name of the one declaration that comments and formatting change.
	LayoutVariable = "SourceLayout"
)

// Declarations returns the record as Go, with the function that twins call first. Call it once every site is added.
func (o *Origin) Declarations(imports *ir.Imports) string {
	var out strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&out, format+"\n", args...) }
	rt, folders := imports.Runtime(), ""
	for i, pkg := range o.Sources {
		name := fmt.Sprint("_sinterSources", i)
		switch {
		case i == 0:
			line("//go:embed %s\nvar %s %s.FS\n", Pattern, name, imports.Import("embed", "sinterembed"))
		case pkg.Dir == o.Sources[0].Dir:
			name = "_sinterSources0"
		default:
			// The linker escapes dots in the last element of an import path.
			last := strings.LastIndex(pkg.PkgPath, "/") + 1
			symbol := pkg.PkgPath[:last] + strings.ReplaceAll(pkg.PkgPath[last:], ".", "%2e") + "." + LentVariable
			line("//go:linkname %[1]s %[2]s\nvar %[1]s %[3]s.FS\n", name, symbol, imports.Import("embed", "sinterembed"))
		}
		folders += ", &" + name
	}
	line(`func %[1]s(twin int) error {
if _sinterOrigin.Fresh(twin) {
return nil
}
if !%[2]s.Release {
return _sinterOrigin.Check(twin, &_sinterModule%[3]s)
}
return _sinterOrigin.Check(twin, &_sinterModule)
}
`, front.FreshnessCheck, rt, folders)

	line("var _sinterOrigin = %[1]s.Origin{Record: %[1]s.Record{\nPackages: []%[1]s.Package{", rt)
	for _, p := range o.Packages {
		line("{Path: %q, Name: %q%s%s%s},", p.Path, p.Name, field("Module", p.Module), field("Release", p.Release), field("Tests", p.Tests))
	}
	line("},\nFacts: []%s.Fact{", rt)
	for _, f := range o.Facts {
		line("{Name: %q%s%s%s%s%s},", f.Name, field("Package", f.Package), field("Aspect", int(f.Aspect)), field("Sum", f.Sum),
			field("Imports", f.Imports), field("Constraint", f.Constraint))
	}
	line("},\nTwins: []%s.Twin{", rt)
	for _, t := range o.Twins {
		platform := ""
		if len(t.Platform) > 0 {
			platform = fmt.Sprintf(", Platform: %#v", t.Platform)
		}
		line("{Name: %q, Needs: %#v%s},", t.Name, t.Needs, platform)
	}
	line("},\nSites: []%s.Spot{", rt)
	for _, p := range o.Sites {
		line("{Fact: %d, Word: %d%s},", p.Fact, p.Word, field("Below", p.Below))
	}
	line("},\nLayout: &_sinter%[1]s,\n}}\n\nvar _sinter%[1]s = %[2]s.Layout{\nFunctions: []%[2]s.Lines{", LayoutVariable, rt)
	for _, l := range o.Layout.Functions {
		line("{Fact: %d, File: %q, First: %d, Words: %#v},", l.Fact, l.File, l.First, l.Words)
	}
	if line("},"); len(o.Layout.Unformatted) > 0 {
		line("Unformatted: map[int]uint64{")
		for _, fact := range slices.Sorted(maps.Keys(o.Layout.Unformatted)) {
			line("%d: %#x,", fact, o.Layout.Unformatted[fact])
		}
		line("},")
	}
	line("}")
	return out.String()
}

// field spells a further field of a literal, unless it is zero.
func field[T string | bool | int | uint64](name string, value T) string {
	var zero T
	if value == zero {
		return ""
	}
	return fmt.Sprintf(", %s: %#v", name, value)
}
