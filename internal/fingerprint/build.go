package fingerprint

import (
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
)

// A Build describes how a program was built.
type Build struct {
	GOOS, GOARCH string
	// GoMinor is 26 for Go 1.26.
	GoMinor int
	// Settings are those of debug.BuildInfo, or nil if the program has none.
	Settings map[string]string
	// Tested is the package of a test binary.
	Tested string
	// Releases maps each module that was downloaded to its path@version. It is nil if that is not known.
	Releases map[string]string
}

// ThisBuild describes the running program.
func ThisBuild() *Build {
	_, minor, _ := strings.Cut(runtime.Version(), "go1.")
	b := &Build{GOOS: runtime.GOOS, GOARCH: runtime.GOARCH, GoMinor: leadingNumber(minor)}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return b
	}
	b.Settings = map[string]string{}
	for _, setting := range info.Settings {
		b.Settings[setting.Key] = setting.Value
	}
	if tested, ok := strings.CutSuffix(info.Path, ".test"); ok {
		b.Tested = tested
	}
	if len(info.Deps) > 0 {
		b.Releases = map[string]string{}
	} else if dir, err := os.Getwd(); err == nil && b.Tested != "" {
		// The go command lists no modules in a test binary, but runs it in its package's folder.
		b.Releases = requiredAbove(dir, info.Main.Path, os.Getenv("GOWORK"))
	}
	for _, module := range info.Deps {
		used := module
		if module.Replace != nil {
			used = module.Replace
		}
		b.Releases[module.Path] = used.Path + "@" + used.Version
	}
	return b
}

// requiredAbove returns the releases in the go.mod of the module main, if dir lies in it and no workspace overrides them.
func requiredAbove(dir, main, workspace string) map[string]string {
	var goMod []byte
	for below := ""; dir != below; below, dir = dir, filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.work")); workspace != "off" && (err == nil || workspace != "") {
			return nil
		}
		if goMod == nil {
			goMod, _ = os.ReadFile(filepath.Join(dir, "go.mod"))
		}
	}
	if module, releases := parseGoMod(string(goMod)); module == main {
		return releases
	}
	return nil
}

func parseGoMod(text string) (module string, releases map[string]string) {
	releases = map[string]string{}
	var replacements [][]string
	block := ""
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "//")
		words := strings.Fields(block + " " + line)
		for i, word := range words {
			if unquoted, err := strconv.Unquote(word); err == nil {
				words[i] = unquoted
			}
		}
		switch {
		case len(words) < 2:
		case words[1] == "(":
			block = words[0]
		case words[1] == ")":
			block = ""
		case words[0] == "module":
			module = words[1]
		case words[0] == "require" && len(words) == 3:
			releases[words[1]] = words[1] + "@" + words[2]
		case words[0] == "replace" && len(words) > 3:
			replacements = append(replacements, words[1:])
		}
	}
	for _, words := range replacements {
		if words[1] == "=>" {
			releases[words[0]] = strings.Join(words[2:], "@")
		} else if releases[words[0]] == words[0]+"@"+words[1] {
			releases[words[0]] = strings.Join(words[3:], "@")
		}
	}
	return module, releases
}
