package main

import (
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sinter-go/sinter/internal/compiler/tuning"
	"github.com/sinter-go/sinter/internal/runtime/mpitest"
	"github.com/sinter-go/sinter/internal/runtime/opencl"
	"github.com/sinter-go/sinter/internal/runtime/testenv"
)

// A block is a fenced one in a page. Its info is the words after the fence.
type block struct{ info, text string }

var fence = regexp.MustCompile("(?ms)^```([^\n]*)\n(.*?)^```$")

func blocksOf(page string) (blocks []block) {
	for _, match := range fence.FindAllStringSubmatch(page, -1) {
		blocks = append(blocks, block{match[1], match[2]})
	}
	return blocks
}

func checkoutRoot(t *testing.T) string {
	dir, err := filepath.Abs(filepath.Join("..", ".."))
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func read(t *testing.T, path ...string) string {
	text, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func eachPage(t *testing.T, test func(t *testing.T, path, page string)) {
	paths, _ := filepath.Glob(filepath.Join(checkoutRoot(t), "docs", "*.md"))
	for _, path := range append(paths, filepath.Join(checkoutRoot(t), "README.md")) {
		t.Run(filepath.Base(path), func(t *testing.T) { test(t, path, read(t, path)) })
	}
}

// shell runs a script in a folder, and returns what it prints and the folder in which it ends.
func shell(t *testing.T, dir, script string, env ...string) (output, end string) {
	t.Helper()
	if testing.Short() {
		t.Skip("the docs' commands build programs")
	}
	for _, program := range []string{"bash", "mpiexec"} {
		if _, err := exec.LookPath(program); err != nil && (program == "bash" || strings.Contains(script, program)) {
			testenv.Missing(t, program)
		}
	}
	if _, err := opencl.Devices(); err != nil && strings.Contains(script, "opencl") {
		testenv.Missing(t, err.Error())
	}
	const mark = "\nended in "
	cmd := exec.CommandContext(t.Context(), "bash", "-e", "-o", "pipefail", "-c", script+"\necho '"+mark+"'$PWD")
	cmd.Dir, cmd.Env = dir, slices.Concat(os.Environ(), mpitest.Environment, env)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s%v\n%s", script, err, out)
	}
	output, end, _ = strings.Cut(string(out), mark)
	return output, strings.TrimSpace(end)
}

// In the tutorial, a Go block is the file that its first line names, and a text block has lines that the last commands print.
// There, … stands for anything.
func TestTheTutorial(t *testing.T) {
	t.Parallel()
	dir, output := t.TempDir(), ""
	if err := os.Symlink(checkoutRoot(t), filepath.Join(dir, "sinter")); err != nil {
		t.Skip(err)
	}
	for _, b := range blocksOf(read(t, checkoutRoot(t), "docs", "tutorial.md")) {
		switch first, _, _ := strings.Cut(b.text, "\n"); b.info {
		case "go":
			if err := os.WriteFile(filepath.Join(dir, strings.TrimPrefix(first, "// ")), []byte(b.text), 0o666); err != nil {
				t.Fatal(err)
			}
		case "sh":
			output, dir = shell(t, dir, b.text, "GOWORK=off", "SINTER_DEVICE=", "SINTER_TEST_DEVICES=")
		default:
			for line := range strings.Lines(b.text) {
				pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.Join(strings.Fields(line), " ")), "…", ".*")
				if !regexp.MustCompile(strings.ReplaceAll(pattern, " ", " +")).MatchString(output) {
					t.Errorf("the page has %q, which is not in\n%s", line, output)
				}
			}
		}
	}
}

// Those marked "sh run" are quick, and need nothing but a checkout.
func TestTheDocsCommandsRun(t *testing.T) {
	t.Parallel()
	eachPage(t, func(t *testing.T, _, page string) {
		for _, b := range blocksOf(page) {
			if b.info == "sh run" {
				shell(t, checkoutRoot(t), b.text, "SINTER_DEVICE=")
			}
		}
	})
}

var (
	// A use of the command starts a line or a code span, or follows a path, a variable or "go tool".
	commandUse = regexp.MustCompile("(?m)(?:^|`|/|tool |&& |\\d )sinter ([a-z]+)([^`#&\n]*)")
	flagUse    = regexp.MustCompile(`[ \[]-([a-z][a-z-]*)`)
	packageUse = regexp.MustCompile(` (\.|PKG)`)
	targetUse  = regexp.MustCompile("(?m)(?:^|`)make ([a-z][a-z0-9-]*)")
	link       = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	codeSpan   = regexp.MustCompile("`[^`]*`")
	heading    = regexp.MustCompile(`(?m)^#+ (.*)$`)
)

func TestTheDocsNameOnlyWhatExists(t *testing.T) {
	makefile := read(t, checkoutRoot(t), "Makefile")
	eachPage(t, func(t *testing.T, path, page string) {
		for _, use := range commandUse.FindAllStringSubmatch(page, -1) {
			checkUse(t, use[1], packageUse.Split(use[2], 2)[0])
		}
		for _, use := range targetUse.FindAllStringSubmatch(page, -1) {
			if !strings.Contains(makefile, "\n"+use[1]+":") {
				t.Errorf("there is no make %s", use[1])
			}
		}
		for _, to := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(fence.ReplaceAllString(page, ""), ""), -1) {
			checkLink(t, path, to[1], to[2])
		}
		for _, b := range blocksOf(page) {
			checkSyntax(t, b)
		}
	})
}

func checkUse(t *testing.T, name, arguments string) {
	at := slices.IndexFunc(commands(), func(c command) bool { return c.name == name })
	if at < 0 {
		t.Errorf("there is no sinter %s", name)
		return
	}
	flags, _ := commands()[at].declare()
	for _, use := range flagUse.FindAllStringSubmatch(regexp.MustCompile(`'.*'`).ReplaceAllString(arguments, ""), -1) {
		if flags.Lookup(use[1]) == nil {
			t.Errorf("sinter %s has no -%s", name, use[1])
		}
	}
}

func checkLink(t *testing.T, from, file, anchor string) {
	if file != "" {
		from = filepath.Join(filepath.Dir(from), file)
	}
	if _, err := os.Stat(from); err != nil {
		t.Error(err)
	} else if anchor != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(read(t, from), -1), func(h []string) bool {
		return anchor == strings.ReplaceAll(regexp.MustCompile(`[^a-z0-9 -]`).ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-")
	}) {
		t.Errorf("%s has no heading %s", filepath.Base(from), anchor)
	}
}

// checkSyntax takes Go as a file, as declarations or as statements. Package compiler compiles the examples of the language.
func checkSyntax(t *testing.T, b block) {
	var err error
	switch b.info {
	case "json":
		_, err = tuning.Parse([]byte(b.text))
	case "go":
		for _, source := range []string{b.text, "package p\n" + b.text, "package p\nfunc _() {\n" + b.text + "}"} {
			if _, err = parser.ParseFile(token.NewFileSet(), "", source, 0); err == nil {
				break
			}
		}
	}
	if err != nil {
		t.Errorf("%s%v", b.text, err)
	}
}
