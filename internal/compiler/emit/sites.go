package emit

import (
	"fmt"
	"go/token"
	"path/filepath"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// A Site is an entry in the table of a package's checks, as the runtime reads it.
type Site struct {
	File          string
	Line          int
	Format, Kinds string
	Panic         string
	Pos           token.Pos
}

// Fields spells what the site says, in Go.
func (s Site) Fields() string {
	if s.Format == "" && s.Panic == "" {
		return ""
	} else if s.Panic == "" {
		return fmt.Sprintf("Format: %q, Kinds: %q", s.Format, s.Kinds)
	}
	return fmt.Sprintf("Kinds: %q, Panic: func(%s []interface{}) interface{} { return %s }", s.Kinds, ir.PanicValues, s.Panic)
}

// Sites numbers the checks of one package.
type Sites struct {
	Fset    *token.FileSet
	List    []Site
	numbers map[Site]int
}

// OfAlloc returns the site that is reported, with the bytes needed, when a kernel has no memory for an array.
func (s *Sites) OfAlloc(alloc *ir.Alloc) int {
	return s.Number(&ir.Check{Pos: alloc.Pos, Values: []*ir.Value{{Type: ir.Uint64}},
		Format: "runtime error: out of memory: an array made inside a par loop needs %d bytes; make it smaller, or choose a device with more"})
}

// OfLine returns a site that only names a place.
func (s *Sites) OfLine(pos token.Pos) int { return s.Number(&ir.Check{Pos: pos}) }

// Number returns the number, from 1, that check reports when it fails.
func (s *Sites) Number(check *ir.Check) int {
	at := s.Fset.Position(check.Pos)
	site := Site{File: filepath.Base(at.Filename), Line: at.Line, Format: check.Format, Panic: check.Panic, Pos: check.Pos}
	for _, v := range check.Values {
		kind := map[ir.Kind]string{ir.KindBool: "b", ir.KindSigned: "i", ir.KindUnsigned: "u", ir.KindFloat: "d"}[v.Type.Kind]
		if v.Type == ir.Float32 {
			kind = "f"
		}
		site.Kinds += kind
	}
	if s.numbers == nil {
		s.numbers = map[Site]int{}
	}
	if s.numbers[site] == 0 {
		s.List = append(s.List, site)
		s.numbers[site] = len(s.List)
	}
	return s.numbers[site]
}
