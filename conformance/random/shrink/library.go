package shrink

import (
	"regexp"
	"strings"

	"github.com/sinter-go/sinter/conformance/random/program"
)

var declaredName = regexp.MustCompile(`(?m)^(?:type|var|func(?: \([^)]*\))?) (\w+)`)

// WithLibrary returns source followed by the declarations of the library that it needs.
func WithLibrary(source string) string {
	declarations := strings.Split(strings.TrimSpace(program.Library), "\n\n")
	needed, text := make([]bool, len(declarations)), source
	for grew := true; grew; {
		grew = false
		for i, declaration := range declarations {
			name := declaredName.FindStringSubmatch(declaration)[1]
			if !needed[i] && regexp.MustCompile(`\b`+name+`\b`).MatchString(text) {
				needed[i], grew, text = true, true, text+"\n"+declaration
			}
		}
	}
	for i, declaration := range declarations {
		if needed[i] {
			source += "\n" + declaration + "\n"
		}
	}
	return source
}
