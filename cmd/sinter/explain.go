package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/sinter-go/sinter/internal/compiler"
	"github.com/sinter-go/sinter/internal/compiler/explain"
	"github.com/sinter-go/sinter/internal/compiler/front"
)

func explainCommand(flags *flag.FlagSet) func([]string) error {
	var form explain.Form
	flags.Var(&form, "code", "also print each kernel's generated code in this `form`: "+strings.Join(explain.Forms(), ", "))
	asJSON := flags.Bool("json", false, "print the notes as JSON")
	showIR := flags.Bool("ir", false, "also print the compiler's intermediate form after each pass")
	direct := flags.Bool("direct", false, "explain func main, as ensemble and run -direct compile it; that is the default for a program with no marked function")
	off, wholeLoops := offFlag(flags), wholeLoopsFlag(flags)
	return func(patterns []string) error {
		var dump io.Writer
		if *showIR && *asJSON {
			return errors.New("sinter: -ir has no JSON form")
		} else if *showIR {
			dump = os.Stdout
		}
		world, err := load(patterns, *off)
		if err != nil {
			return err
		}
		if world.WholeLoops = *wholeLoops; *direct || isUnmarkedProgram(world) {
			world.Direct = &front.Direct{Accelerator: true}
		}
		notes, err := explanations(world, world.Roots, form, dump)
		switch {
		case err != nil:
		case *asJSON:
			err = writeJSON(os.Stdout, explain.Document{Version: 1, Functions: notes})
		case len(notes) == 0:
			_, err = fmt.Println("no function is marked " + front.Directive)
		default:
			_, err = fmt.Print(explain.Text(notes))
		}
		return err
	}
}

func explanations(world *front.World, pkgs []*packages.Package, form explain.Form, dump io.Writer) ([]*explain.Note, error) {
	notes := []*explain.Note{}
	_, err := compileAll(world, pkgs, dump, func(pkg *compiler.Package) error {
		notes = append(notes, pkg.Explain(form)...)
		return nil
	})
	return notes, err
}

func writeJSON[T any](to io.Writer, value T) error {
	encoder := json.NewEncoder(to)
	encoder.SetIndent("", "\t")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
