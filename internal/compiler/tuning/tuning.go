// Package tuning reads and writes the file in which sinter tune keeps its choices for a package.
package tuning

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/sinter-go/sinter/internal/compiler/technique"
)

// Name is that of the file, in the package's folder.
const Name = "sinter_tuning.json"

const (
	version = 1
	// A scale of tiles lies between these.
	leastTiles, mostTiles = 1.0 / 64, 64
)

// Choices hold an entry for each marked function that departs from the usual. A method is named Type.Method.
type Choices map[string]Entry

// An Entry is the choice for one function, and what it was measured on.
type Entry struct {
	technique.Choice
	// Source is the hash of the function and all that it uses. The choice lapses when that changes.
	Source  string  `json:"source"`
	Device  string  `json:"device"`
	Speedup float64 `json:"speedup"`
}

type file struct {
	Version   int     `json:"version"`
	Functions Choices `json:"functions"`
}

// Read returns the choices for the package in dir, which are none if it has no file.
func Read(dir string) (Choices, error) {
	text, err := os.ReadFile(filepath.Join(dir, Name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return Parse(text)
}

// Parse decodes the text of a file.
func Parse(text []byte) (Choices, error) {
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	var head struct{ Version int }
	switch err := json.Unmarshal(text, &head); {
	case err != nil:
		return nil, located(text, err)
	case head.Version > version:
		return nil, fmt.Errorf("it has version %d, from a later Sinter than this one, which reads version %d", head.Version, version)
	case head.Version != version:
		return nil, fmt.Errorf(`it lacks "version": %d`, version)
	}
	var f file
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&f); err != nil {
		return nil, located(text, err)
	}
	for name, entry := range f.Functions {
		if entry.Source == "" {
			return nil, fmt.Errorf(`%s has no "source", which only sinter tune can write`, name)
		} else if entry.Tiles != 0 && (entry.Tiles < leastTiles || entry.Tiles > mostTiles) {
			return nil, fmt.Errorf("the tiles of %s are %g, and must lie from %g to %g", name, entry.Tiles, leastTiles, float64(mostTiles))
		}
	}
	return f.Functions, nil
}

// located puts a line to an error of the decoder's, where that is known.
func located(text []byte, err error) error {
	line := func(offset int64) int { return 1 + bytes.Count(text[:min(offset, int64(len(text)))], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d is not JSON in UTF-8: %w", line(syntax.Offset), err)
	} else if kind, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("line %d has a JSON %s where none belongs", line(kind.Offset), kind.Value)
	}
	return err
}

// Text returns the file for c, or nil if none is needed.
func (c Choices) Text() ([]byte, error) {
	if len(c) == 0 {
		return nil, nil
	}
	text, err := json.MarshalIndent(file{version, c}, "", "\t")
	return append(text, '\n'), err
}
