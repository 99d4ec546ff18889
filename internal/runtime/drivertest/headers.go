//go:build linux && (amd64 || arm64) && !sinter_nodrivers

package drivertest

import (
	_ "embed"
	"fmt"
	"go/types"
	"os"
	"os/exec"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/sinter-go/sinter/internal/runtime/testenv"
)

//go:embed testdata/signature.h
var signatureChecks string

// CheckBinding has a C++ compiler compare the package in the current folder with a library's real headers,
// which source includes. It checks each constant with an underscore in its name, the symbol behind
// each function, and each call's count of arguments, which are pointers, and the sizes that those point to.
func CheckBinding(t *testing.T, source string, compilerFlags ...string) {
	t.Helper()
	for _, tool := range []string{"go", "g++"} {
		if _, err := exec.LookPath(tool); err != nil {
			testenv.Missing(t, tool)
		}
	}
	if _, err := os.Stat("api.go"); err != nil {
		testenv.Missing(t, "the package's source")
	}
	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadSyntax}, ".")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatalf("the package does not load: %v", err)
	}
	compiler := exec.Command("g++", append(compilerFlags, "-std=c++17", "-fsyntax-only", "-xc++", "-")...)
	compiler.Stdin = strings.NewReader(source + "\n" + signatureChecks + constantAssertions(t, loaded[0]) + functionAssertions(t, loaded[0]))
	if output, err := compiler.CombinedOutput(); err != nil {
		t.Errorf("the binding differs from the headers: %v\n%s", err, output)
	}
}

func constantAssertions(t *testing.T, pkg *packages.Package) string {
	var out strings.Builder
	scope := pkg.Types.Scope()
	for _, name := range scope.Names() {
		if c, ok := scope.Lookup(name).(*types.Const); ok && strings.Contains(name, "_") {
			fmt.Fprintf(&out, "static_assert(%s == %s, %[1]q);\n", name, c.Val())
		}
	}
	if out.Len() == 0 {
		t.Error("found no constants")
	}
	return out.String()
}

func functionAssertions(t *testing.T, pkg *packages.Package) string {
	var out strings.Builder
	b := readBinding(pkg)
	if len(b.symbols) == 0 {
		t.Error("found no functions")
	}
	for field := range b.calls {
		if v, ok := field.(*types.Var); ok && v.IsField() && b.symbols[field] == "" {
			t.Errorf("%s is never looked up", field.Name())
		}
	}
	for field, symbol := range b.symbols {
		name, calls := field.Name(), b.callsOf(field)
		fmt.Fprintf(&out, "static_assert(SYMBOL(%s) == %q, \"%[1]s has another symbol\");\n", name, symbol)
		if len(calls) == 0 {
			t.Errorf("%s is never called", name)
		}
		for _, args := range calls {
			list := strings.Join(strings.Fields(strings.Trim(fmt.Sprint(args), "[]")), ", ")
			fmt.Fprintf(&out, "static_assert(takes<%s>(%s), \"%[2]s takes other arguments than %[1]s\");\n", list, name)
		}
	}
	return out.String()
}
