package fingerprint

import (
	"go/build/constraint"
	"slices"
	"strings"
)

// The names that the go command gives a meaning to.
var (
	unixes        = strings.Fields("aix android darwin dragonfly freebsd hurd illumos ios linux netbsd openbsd solaris")
	systems       = append(strings.Fields("js nacl plan9 wasip1 windows zos"), unixes...)
	architectures = strings.Fields("386 amd64 amd64p32 arm armbe arm64 arm64be loong64 mips mipsle mips64 mips64le " +
		"mips64p32 mips64p32le ppc ppc64 ppc64le riscv riscv64 s390 s390x sparc sparc64 wasm")
)

// fileConstraint joins what a file's name, the comments above its package clause and its use of cgo demand.
func fileConstraint(name string, comments []string, cgo bool) string {
	var terms []string
	stem, _, _ := strings.Cut(name, ".")
	parts := strings.Split(strings.TrimSuffix(stem, "_test"), "_")[1:]
	for _, known := range [][]string{architectures, systems} {
		if last := len(parts) - 1; last >= 0 && slices.Contains(known, parts[last]) {
			terms, parts = append(terms, parts[last]), parts[:last]
		}
	}
	if at := slices.IndexFunc(comments, constraint.IsGoBuild); at >= 0 {
		comments = comments[at : at+1]
	}
	for _, comment := range comments {
		if expr, err := constraint.Parse(comment); err == nil {
			terms = append(terms, "("+expr.String()+")")
		}
	}
	if cgo {
		terms = append(terms, "cgo")
	}
	return strings.Join(terms, " && ")
}

// A truth is ordered so that min and max are "and" and "or".
type truth int8

const (
	no truth = iota - 1
	unknown
	yes
)

func truthOf(holds bool) truth {
	if holds {
		return yes
	}
	return no
}

func (b *Build) satisfies(text string) truth {
	if text == "" {
		return yes
	}
	expr, _ := constraint.Parse("//go:build " + text)
	return b.evaluate(expr)
}

func (b *Build) evaluate(expr constraint.Expr) truth {
	switch expr := expr.(type) {
	case *constraint.AndExpr:
		return min(b.evaluate(expr.X), b.evaluate(expr.Y))
	case *constraint.OrExpr:
		return max(b.evaluate(expr.X), b.evaluate(expr.Y))
	case *constraint.NotExpr:
		return -b.evaluate(expr.X)
	case *constraint.TagExpr:
		return b.tag(expr.Tag)
	}
	return unknown
}

func (b *Build) tag(tag string) truth {
	family, level, dotted := strings.Cut(tag, ".")
	implied := map[string]string{"android": "linux", "illumos": "solaris", "ios": "darwin"}[b.GOOS]
	switch {
	case slices.Contains([]string{b.GOOS, b.GOARCH, implied, "gc"}, tag), slices.Contains(strings.Split(b.Settings["-tags"], ","), tag):
		return yes
	case tag == "unix":
		return truthOf(slices.Contains(unixes, b.GOOS))
	case slices.Contains(systems, tag), slices.Contains(architectures, family) && family != b.GOARCH:
		return no
	case family == "go1" && b.GoMinor > 0:
		return truthOf(leadingNumber(level) <= b.GoMinor)
	case b.Settings == nil:
		return unknown
	case tag == "cgo":
		return truthOf(b.Settings["CGO_ENABLED"] == "1")
	case family == "amd64":
		return truthOf(level <= b.Settings["GOAMD64"])
	case dotted && (family == "goexperiment" || family == "go1" || family == b.GOARCH):
		return unknown
	}
	return truthOf(slices.Contains([]string{"race", "msan", "asan"}, tag) && b.Settings["-"+tag] == "true")
}

func leadingNumber(text string) (n int) {
	for ; text != "" && '0' <= text[0] && text[0] <= '9'; text = text[1:] {
		n = 10*n + int(text[0]-'0')
	}
	return n
}
