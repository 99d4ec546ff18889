package compiler

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler/generated"
)

// PTX is how GPU kernels are compiled ahead of time.
type PTX struct {
	// Name returns the key under which the runtime looks a kernel up.
	Name func(source string) string
	// Compile is nil unless PTX was asked for.
	Compile func(source string) ([]byte, error)
}

// file returns what the package's PTX file should hold. One that has exactly these kernels stays,
// so that only making it needs a CUDA compiler.
func (ptx PTX) file(found []byte, packageName string, sources []string) ([]byte, error) {
	byName := map[string]string{}
	for _, source := range sources {
		byName[ptx.Name(source)] = source
	}
	names := slices.Sorted(maps.Keys(byName))
	head := fmt.Appendf(nil, "%s\n// Kernels %.8x.\n\npackage %s\n", generated.Header(""), sha256.Sum256(fmt.Append(nil, names)), packageName)
	switch {
	case bytes.HasPrefix(found, head):
		return found, nil
	case ptx.Compile == nil || len(names) == 0:
		return nil, nil
	}
	text := append(head, "\nfunc init() {\n\t_sinterModule.PTX = map[string]string{\n"...)
	for _, name := range names {
		code, err := ptx.Compile(byName[name])
		if err != nil {
			return nil, err
		}
		text = fmt.Appendf(text, "\t\t%q: %q,\n", name, code)
	}
	return append(text, "\t}\n}\n"...), nil
}
