package batch

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/sinter-go/sinter/conformance/random/program"
)

// Files holds the text of each file of a package, by name.
type Files map[string]string

// A member is a program with the suffix that sets its names apart in a package.
type member struct {
	program.Program
	suffix string
}

func (m member) file() string { return "program" + m.suffix + ".go" }

func members(programs []program.Program) []member {
	var all []member
	seen := map[uint64]int{}
	for _, p := range programs {
		suffix := fmt.Sprint(p.Seed)
		if seen[p.Seed] > 0 {
			suffix += fmt.Sprint("v", seen[p.Seed])
		}
		seen[p.Seed]++
		all = append(all, member{p, suffix})
	}
	return all
}

// Package returns the files of a package that tests programs, each of which has a file of its own.
func Package(programs []program.Program) (Files, error) {
	files, trials := Files{"library.go": program.File(program.Library)}, ""
	for _, m := range members(programs) {
		trial, err := m.Trial(m.suffix)
		if err != nil {
			return nil, err
		}
		files[m.file()], trials = program.File(m.Renamed(m.suffix)), trials+trial
	}
	files["programs_test.go"] = program.File(program.Test(trials))
	return files, nil
}

// Write formats Go files and writes them, each after a header.
func (f Files) Write(dir, header string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for name, text := range f {
		formatted, err := program.Format(header + text)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(formatted), 0o666); err != nil {
			return err
		}
	}
	return nil
}

// WriteModule makes dir a module that uses the checkout. Its name ends as the trial package expects.
func (w *Workshop) WriteModule(dir, name string) error {
	work := fmt.Sprintf("go 1.26.0\n\nuse (\n\t.\n\t%q\n\t%q\n)\n", w.Checkout, filepath.Join(w.Checkout, "conformance"))
	return errors.Join(
		os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module "+name+"/generated\n\ngo 1.26\n"), 0o666),
		os.WriteFile(filepath.Join(dir, "go.work"), []byte(work), 0o666))
}
