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

// Import returns the name under which generated code knows a package.
func (im *Imports) Import(path, name string) string {
	for alias, n := name, 2; ; alias, n = name+strconv.Itoa(n), n+1 {
		if known, used := im.Paths[alias]; known == path || !used && !im.Taken(alias) {
			im.Paths[alias] = path
			return alias
		}
	}
}
