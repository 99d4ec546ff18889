package peers

import (
	"cmp"
	"strings"
)

// macros are the preprocessor's definitions. They identify the compiler, the library's
// configuration, and the processor that "native" stands for.
type macros map[string]string

func parseMacros(dump string) macros {
	m := macros{}
	for line := range strings.Lines(dump) {
		name, value, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "#define "), " ")
		m[name] = value
	}
	return m
}

func (m macros) defines(name string) bool {
	_, ok := m[name]
	return ok
}

func (m macros) version(prefix string) string {
	prefix += "_VERSION_"
	return m[prefix+"MAJOR"] + "." + m[prefix+"MINOR"] + "." + cmp.Or(m[prefix+"PATCH"], m[prefix+"PATCHLEVEL"])
}
