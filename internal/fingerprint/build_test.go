package fingerprint

import (
	"go/build"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func TestFilesAreChosenAsByTheGoCommand(t *testing.T) {
	names := strings.Fields("a.go linux.go a_linux.go a_linux_test.go a_arm64.go a_linux_arm64.go a_arm64_linux.go a_windows.pb.go a_unix.go a_darwin.go")
	lines := []string{"", "//go:build unix && !arm64", "//go:build ignore", "//go:build fast || cgo", "//go:build go1.21 && gc",
		"//go:build go1.99", "//go:build amd64.v2", "//go:build !amd64.v3", "// +build linux,fast windows", "//go:build !race"}
	for _, target := range []string{"linux/amd64", "android/arm64", "windows/amd64", "ios/arm64"} {
		goos, goarch, _ := strings.Cut(target, "/")
		ours := Build{GOOS: goos, GOARCH: goarch, GoMinor: 26, Settings: map[string]string{"-tags": "x,fast", "GOAMD64": "v2"}}
		theirs := build.Context{GOOS: goos, GOARCH: goarch, Compiler: "gc", BuildTags: []string{"x", "fast"},
			ReleaseTags: []string{"go1.21"}, ToolTags: []string{goarch + ".v2"}}
		for _, name := range names {
			for _, line := range lines {
				source := "// Copyright.\n\n" + line + "\n\npackage p\n"
				theirs.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(source)), nil }
				want, err := theirs.MatchFile(".", name)
				if got := ours.satisfies(Scan(name, []byte(source)).Constraint); err != nil || got != truthOf(want) {
					t.Errorf("%s, %s, %q: got %d, want %t (%v)", target, name, line, got, want, err)
				}
			}
		}
	}
}

func TestCgoIsAConstraint(t *testing.T) {
	if got := Scan("a.go", []byte("package p\nimport \"C\"\n")).Constraint; got != "cgo" {
		t.Errorf("got %q", got)
	}
}

func TestDownloadedPackagesAreKnownByRelease(t *testing.T) {
	source := []byte("package m\nconst K = 1\n")
	record := Record{
		Packages: []Package{{Path: "a.com/m", Name: "m", Module: "a.com/m", Release: "a.com/m@v1.0.0"}},
		Facts:    []Fact{{Name: "K", Sum: Scan("m.go", source).decls[0].Sum(Whole)}},
		Twins:    []Twin{{Needs: []int{0}}},
		Layout:   &Layout{},
	}
	for _, c := range []struct {
		release string
		folder  fstest.MapFS
		want    string
	}{
		{"a.com/m@v1.0.0", nil, ""},
		{"a.com/m@v1.1.0", nil, "module a.com/m is no longer a.com/m@v1.0.0"},
		{"../m@(devel)", nil, "module a.com/m is no longer a.com/m@v1.0.0"},
		{"a.com/m@v1.1.0", fstest.MapFS{"m.go": {Data: source}}, ""},
		{"a.com/m@v1.0.0", fstest.MapFS{"m.go": {Data: []byte("package m\nconst K = 2\n")}}, "K (m.go:2) was edited"},
	} {
		b := &Build{Releases: map[string]string{"a.com/m": c.release}}
		if got := record.Verify(b, []fs.FS{c.folder}).Changes(0); got != c.want {
			t.Errorf("%s with %d files: got %q, want %q", c.release, len(c.folder), got, c.want)
		}
	}
}

func TestReleasesOfATestBinary(t *testing.T) {
	dir := t.TempDir()
	err := os.CopyFS(dir, fstest.MapFS{"m/p/p.go": {}, "m/go.mod": {Data: []byte(`module "a.com/main" // ours
replace b.com/forked v1.0.0 => c.com/fork v1.0.1
require b.com/plain v1.2.3
require (
	b.com/forked v1.0.0 // indirect
	b.com/local v1.0.0
)
replace (
	b.com/local => ../local
	b.com/plain v0.1.0 => ../old
)
`)}})
	if err != nil {
		t.Fatal(err)
	}
	pkg := filepath.Join(dir, "m", "p")
	want := map[string]string{"b.com/plain": "b.com/plain@v1.2.3", "b.com/forked": "c.com/fork@v1.0.1", "b.com/local": "../local"}
	if got := requiredAbove(pkg, "a.com/main", "off"); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := requiredAbove(pkg, "a.com/another", "off"); got != nil {
		t.Errorf("another module's go.mod gives %v", got)
	}
	if err := os.WriteFile(filepath.Join(dir, "go.work"), nil, 0o666); err != nil {
		t.Fatal(err)
	}
	if got := requiredAbove(pkg, "a.com/main", ""); got != nil {
		t.Errorf("a workspace gives %v", got)
	}
}
