package main

import (
	"flag"
	"fmt"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

var update = flag.Bool("update", false, "add what is new to api.txt")

// api.txt has a line for each thing that programs and generated code may rely on. Lines are only ever added.
func TestThePublicAPIIsAsRecorded(t *testing.T) {
	file := filepath.Join("..", "..", "api.txt")
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	recorded, present := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' }), append(commandLines(), packageLines(t)...)
	for _, line := range recorded {
		if !slices.Contains(present, line) {
			t.Errorf("this is gone or changed, which breaks programs: %s", line)
		}
	}
	added := slices.DeleteFunc(present, func(line string) bool { return slices.Contains(recorded, line) })
	if len(added) > 0 && !*update {
		t.Errorf("this is new; record it with go test ./cmd/sinter -run API -update:\n%s", strings.Join(added, "\n"))
	} else if len(added) > 0 {
		all := slices.Sorted(slices.Values(append(recorded, added...)))
		if err := os.WriteFile(file, []byte(strings.Join(all, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func commandLines() (lines []string) {
	for _, c := range commands() {
		lines = append(lines, "command "+c.name)
		flags, _ := c.declare()
		flags.VisitAll(func(f *flag.Flag) {
			value, _ := flag.UnquoteUsage(f)
			lines = append(lines, fmt.Sprint("command ", c.name, " -", f.Name, map[bool]string{true: " VALUE"}[value != ""]))
		})
	}
	return lines
}

func packageLines(t *testing.T) (lines []string) {
	// The workspace's other modules are not for users.
	config := &packages.Config{Mode: packages.NeedName | packages.NeedTypes, Env: append(os.Environ(), "GOWORK=off")}
	pkgs, err := packages.Load(config, modulePath+"/...")
	if err != nil || packages.PrintErrors(pkgs) > 0 {
		t.Fatal("the packages do not load: ", err)
	}
	for _, pkg := range pkgs {
		if pkg.Name == "main" || strings.Contains(pkg.PkgPath, "/internal/") {
			continue
		}
		for _, name := range pkg.Types.Scope().Names() {
			if obj := pkg.Types.Scope().Lookup(name); obj.Exported() {
				lines = append(lines, describe(pkg.Name+"."+name, obj)...)
			}
		}
	}
	return lines
}

// spell leaves out the names of parameters, and where a type of Sinter's is declared.
func spell(t types.Type) string {
	if sig, ok := t.(*types.Signature); ok {
		unnamed := func(tuple *types.Tuple) *types.Tuple {
			var vars []*types.Var
			for v := range tuple.Variables() {
				vars = append(vars, types.NewParam(0, nil, "", v.Type()))
			}
			return types.NewTuple(vars...)
		}
		constraints := ""
		for param := range sig.TypeParams().TypeParams() {
			constraints += fmt.Sprintf("[%s %s]", param, spell(param.Constraint()))
		}
		return constraints + types.TypeString(types.NewSignatureType(nil, nil, nil, unnamed(sig.Params()), unnamed(sig.Results()), sig.Variadic()), qualify)
	}
	return types.TypeString(t, qualify)
}

func qualify(pkg *types.Package) string {
	if strings.HasPrefix(pkg.Path(), modulePath) {
		return ""
	}
	return pkg.Name()
}

func describe(name string, obj types.Object) (lines []string) {
	switch obj := obj.(type) {
	case *types.Const:
		return []string{fmt.Sprintf("%s const %s = %s", name, spell(obj.Type()), obj.Val())}
	case *types.Var:
		return []string{name + " var " + spell(obj.Type())}
	case *types.Func:
		return []string{name + " " + spell(obj.Type())}
	}
	if fields, ok := obj.Type().Underlying().(*types.Struct); !ok {
		lines = []string{name + " type " + spell(obj.Type().Underlying())}
	} else {
		lines = []string{name + " type struct"}
		for field := range fields.Fields() {
			if field.Exported() {
				lines = append(lines, name+"."+field.Name()+" field "+spell(field.Type()))
			}
		}
	}
	// Generated code only fills in the types that rt has aliases for.
	if named, ok := obj.Type().(*types.Named); ok {
		for method := range named.Methods() {
			if method.Exported() {
				lines = append(lines, name+"."+method.Name()+" "+spell(method.Type()))
			}
		}
	}
	return lines
}
