package tuning

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sinter-go/sinter/internal/compiler/technique"
)

// Users keep these files, so this one must stay as it is, and readable.
func TestVersion1(t *testing.T) {
	want := Choices{"Grid.Step": {technique.Choice{Off: technique.Prefetch | technique.Layout, Tiles: 0.5, Unfused: true}, "0123456789abcdef", "cpu", 1.25}}
	stored, err := os.ReadFile(filepath.Join("testdata", Name))
	if err != nil {
		t.Fatal(err)
	}
	if written, err := want.Text(); err != nil || string(written) != string(stored) {
		t.Errorf("wrote %s, %v", written, err)
	}
	for _, text := range []string{string(stored), "\ufeff" + strings.ReplaceAll(string(stored), "\n", "\r\n")} {
		if got, err := Parse([]byte(text)); err != nil || !maps.Equal(got, want) {
			t.Errorf("read %v, %v", got, err)
		}
	}
}

func TestWhatCannotBeUsedSaysWhy(t *testing.T) {
	for text, want := range map[string]string{
		``:                           "not JSON",
		`{"version": 1, "functions"`: "not JSON",
		"{\"version\": 1,\n\"functions\": {\"F\": {\"off\": []}}}": "line 2 has a JSON array",
		`{"version": 1, "functions": {"F": {}}}`:                   `F has no "source"`,
		`{}`:                                                       `lacks "version": 1`,
		`{"version": 7, "x": 1}`:                                   "version 7, from a later Sinter",
		`{"version": 1, "functions": {"F": {"tile": 2}}}`:          `unknown field "tile"`,
		`{"version": 1, "functions": {"F": {"tiles": -1, "source": "0"}}}`: "the tiles of F are -1",
		`{"version": 1, "functions": {"F": {"off": "magic"}}}`:             `"magic" is not a technique`,
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
