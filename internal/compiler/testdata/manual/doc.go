// Package manual receives the examples of docs/language.md, one at a time.
package manual

import (
	_ "math"

	_ "github.com/sinter-go/sinter/par"
)
