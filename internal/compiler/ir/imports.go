package ir

import "strconv"

// The packages that generated code calls.
const (
	ModulePath  = "github.com/sinter-go/sinter"
	RuntimePath = ModulePath + "/rt"
	ParPath     = ModulePath + "/par"
)

// Imports names the packages that a program's Go text mentions.
type Imports struct {
	// Taken reports whether the user's package already declares a name.
	Taken func(name string) bool
	// Paths maps each name given out to its import path.
	Paths map[string]string
}

// Runtime returns the name of package rt. It is one that the user's test files, which are not loaded, will not have taken.
func (im *Imports) Runtime() string { return im.Import(RuntimePath, "sinterrt") }

// Import returns the name under which generated code knows a package.
func (im *Imports) Import(path, name string) string {
	for alias, n := name, 2; ; alias, n = name+strconv.Itoa(n), n+1 {
		if known, used := im.Paths[alias]; known == path || !used && !im.Taken(alias) {
			im.Paths[alias] = path
			return alias
		}
	}
}
