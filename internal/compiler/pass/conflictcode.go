package pass

import (
	"fmt"
	"go/token"
	"path/filepath"
	"strings"

	"github.com/sinter-go/sinter/internal/compiler/ir"
)

// This file is the part of WatchConflicts that spells its table of sites.

const siteTable = "_sinterWatched"

type watchedSites struct {
	*ir.Program
	line    func(token.Pos) string
	entries []string
	numbers map[string]int
}

func (t *watchedSites) ofLoop(loop *ir.Loop) string { return t.pointer(loop.Pos(), "") }

func (t *watchedSites) ofAccess(s ir.Stmt, kind, operator string, scalar *ir.Type) string {
	pos := ir.PositionOf(s)
	return t.pointer(pos, fmt.Sprintf(", Source: %q, Kind: %s.Watched%s, Operator: %q, Size: %s", t.line(pos), t.Runtime(), kind, operator, t.sizeOf(scalar)))
}

func (t *watchedSites) pointer(pos token.Pos, moreFields string) string {
	at := t.Fset.Position(pos)
	entry := fmt.Sprintf("{File: %q, Line: %d%s},\n", filepath.Base(at.Filename), at.Line, moreFields)
	if _, known := t.numbers[entry]; !known {
		t.numbers[entry], t.entries = len(t.entries), append(t.entries, entry)
	}
	return fmt.Sprintf("&%s[%d]", siteTable, t.numbers[entry])
}

func (t *watchedSites) declare() {
	t.Decls = append(t.Decls, fmt.Sprintf("// These twins look for conflicts, and are slow. Plain sinter gen restores them.\nvar %s = [...]%s.Watched{\n%s}",
		siteTable, t.Runtime(), strings.Join(t.entries, "")))
}

// sizeOf leaves the size to the Go compiler, which knows the machine.
func (t *watchedSites) sizeOf(layout *ir.Type) string {
	return fmt.Sprintf("%s.Sizeof(*(*%s)(nil))", t.Import("unsafe", "unsafe"), t.typeOf(layout))
}

func (t *watchedSites) typeOf(layout *ir.Type) string {
	switch layout.Kind {
	case ir.KindPointer:
		return "uintptr"
	case ir.KindArray:
		return fmt.Sprintf("[%d]%s", layout.Len, t.typeOf(layout.Elem))
	case ir.KindStruct:
		fields := ""
		for i, field := range layout.Fields {
			fields += fmt.Sprintf("f%d %s;", i, t.typeOf(field))
		}
		return "struct{" + fields + "}"
	}
	return layout.String()
}
