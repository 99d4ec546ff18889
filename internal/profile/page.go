package profile

import (
	_ "embed"
	"html/template"
	"io"
	"maps"
	"slices"
)

//go:embed page.html
var pageText string

// WritePage writes an HTML page that needs no other file.
func (s *Summary) WritePage(to io.Writer, title string, sources Sources) error {
	t, err := template.New("page").Funcs(template.FuncMap{"next": func(i int) int { return i + 1 }}).Parse(pageText)
	if err != nil {
		return err
	}
	var plots []plot
	for _, kind := range slices.Sorted(maps.Keys(s.Roofs)) {
		plots = append(plots, s.plot(kind, s.Roofs[kind]))
	}
	return t.Execute(to, struct {
		Title                    string
		Calls, Kernels, Other    table
		Remarks                  []string
		Plots                    []plot
		Listings                 []listing
		Left, Right, Top, Bottom float64
	}{title, s.callTable(), s.kernelTable(), s.otherTable(), s.remarks(), plots, s.listings(sources), frameLeft, frameRight, frameTop, frameBottom})
}
