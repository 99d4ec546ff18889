package front

import (
	"bytes"
	"go/token"
)

// Line returns the text of the line that holds pos, without its indentation.
func (w *World) Line(pos token.Pos) string {
	if !pos.IsValid() {
		return ""
	}
	at := w.Fset.PositionFor(pos, false)
	line, _, _ := bytes.Cut(w.sources[at.Filename][at.Offset-at.Column+1:], []byte("\n"))
	return string(bytes.TrimSpace(line))
}
