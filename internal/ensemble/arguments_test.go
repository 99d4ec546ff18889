package ensemble

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestParseArguments(t *testing.T) {
	for text, want := range map[string][]Line{
		"-n 1\n-n 2": {{1, []string{"-n", "1"}}, {2, []string{"-n", "2"}}},
		"\ufeff# runs\r\n\r\n\t-n\t 1  # the first\r\n \r\n-n 2\r\n": {{3, []string{"-n", "1"}}, {5, []string{"-n", "2"}}},
		"a\rb\r":                                        {{1, []string{"a"}}, {2, []string{"b"}}},
		"\xff\xfea\x00 \x00\xe9\x00":                    {{1, []string{"a", "é"}}},
		"\xfe\xff\x00a\x00\n\x00b":                      {{1, []string{"a"}}, {2, []string{"b"}}},
		`"a b" 'c "d"' -e="f 'g'"h "" ''`:               {{1, []string{"a b", `c "d"`, "-e=f 'g'h", "", ""}}},
		`a#b "# c" \#d # it's a comment`:                {{1, []string{"a#b", "# c", "#d"}}},
		`C:\runs\1 \\host\x a\ b it\'s "\"\\" '\' end\`: {{1, []string{`C:\runs\1`, `\\host\x`, "a b", "it's", `"\`, `\`, `end\`}}},
		"$HOME $(date) `id` *.go a;b > c ~":             {{1, []string{"$HOME", "$(date)", "`id`", "*.go", "a;b", ">", "c", "~"}}},
	} {
		if got, err := ParseArguments("runs", []byte(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives %#v and %v, want %#v", text, got, err, want)
		}
	}
}

func TestBadArgumentFiles(t *testing.T) {
	for text, want := range map[string][]string{
		"a\n\n'b\nc\r\n\"d\\\"": {"runs:3: unclosed quote: a '", "runs:5: unclosed quote: a \""},
		"a\x00b":                {"runs:1: ", "NUL"},
		"\n# none\n":            {"runs has no arguments"},
	} {
		_, err := ParseArguments("runs", []byte(text))
		if err == nil || slices.ContainsFunc(want, func(part string) bool { return !strings.Contains(err.Error(), part) }) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func TestALineIsReadBackAsItIsSpelt(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		line := Line{Number: 1, Args: make([]string, 1+random.IntN(3))}
		for range random.IntN(8) {
			line.Args[random.IntN(len(line.Args))] += string("ab \t'\"\\#"[random.IntN(8)])
		}
		if got, err := ParseArguments("runs", []byte(line.String())); err != nil || !reflect.DeepEqual(got, []Line{line}) {
			t.Fatalf("%q is spelt %s, and read as %#v and %v", line.Args, line, got, err)
		}
	}
}
