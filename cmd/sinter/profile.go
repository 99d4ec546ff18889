package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/tools/go/packages"

	"github.com/sinter-go/sinter/internal/compiler"
	"github.com/sinter-go/sinter/internal/profile"
	"github.com/sinter-go/sinter/internal/roofline"
	"github.com/sinter-go/sinter/internal/runtime/record"
)

func profileCommand(flags *flag.FlagSet) func([]string) error {
	p := recordedFlags(flags)
	out := flags.String("out", "sinter-profile", "write report.html, trace.json and summary.json into this `folder`")
	from := flags.String("from", "", "run nothing, and report on the records that a program has left in this `folder`; without PKG there is no source")
	return func(args []string) error {
		if len(args) == 0 && *from == "" || len(args) > 1 && *from != "" {
			return errMisuse
		}
		return withScratch(func(scratch string) (err error) {
			if len(args) > 0 {
				err = p.load(args, scratch)
			}
			// A bad name must not cost the run.
			if err = cmp.Or(err, os.MkdirAll(*out, 0o777)); err != nil {
				return err
			} else if *from != "" {
				return p.report(*from, *out, fmt.Sprintf("%s holds no records of a twin; run the program with %s=%[1]s", *from, record.Variable))
			}
			binary, err := p.generateAndLink()
			if err != nil {
				return err
			}
			records := filepath.Join(scratch, "records")
			if err := os.Mkdir(records, 0o777); err != nil {
				return err
			}
			ended := attached(p.command(context.Background(), binary, records), func() {})
			if err := p.report(records, *out, "the program called no twin; call FOn(ctx, dev, ...) in place of F(...)"); ended == nil {
				return err
			}
			return ended
		})
	}
}

func (p *recordedProgram) generateAndLink() (binary string, err error) {
	onDisk, overlay, err := generate(p.world, (*compiler.Package).Emit)
	if err == nil {
		err = apply(onDisk)
	}
	if err != nil {
		return "", err
	}
	return p.link(overlay, "program")
}

// report gives ifEmpty as the reason if there is nothing to report.
func (p *recordedProgram) report(records, out, ifEmpty string) error {
	files, err := record.Read(records)
	if err != nil {
		return fmt.Errorf("sinter: %w", err)
	}
	summary := profile.Summarise(files)
	if len(summary.Calls)+len(summary.Kernels) == 0 {
		return errors.New("sinter: there is nothing to report, because " + ifEmpty)
	}
	host, _ := os.Hostname()
	summary.AddRoofs(host, roofline.Measure)
	title, sources, err := p.sources()
	if err != nil {
		return err
	}
	for name, write := range map[string]func(io.Writer) error{
		"report.html":  func(to io.Writer) error { return summary.WritePage(to, cmp.Or(title, records), sources) },
		"trace.json":   func(to io.Writer) error { return profile.WriteTrace(to, files) },
		"summary.json": func(to io.Writer) error { return writeJSON(to, summary) },
	} {
		var text bytes.Buffer
		if err := cmp.Or(write(&text), os.WriteFile(filepath.Join(out, name), text.Bytes(), 0o666)); err != nil {
			return fmt.Errorf("sinter: %w", err)
		}
	}
	fmt.Println()
	if err := summary.WriteText(os.Stdout); err != nil {
		return err
	}
	_, err = fmt.Printf("\nOpen %s in a browser, and %s in Perfetto.\n", filepath.Join(out, "report.html"), filepath.Join(out, "trace.json"))
	return err
}

func (p *recordedProgram) sources() (title string, s profile.Sources, err error) {
	if p.world == nil {
		return "", s, nil
	}
	s.Folders = map[string]string{}
	packages.Visit(p.world.Roots, nil, func(pkg *packages.Package) { s.Folders[pkg.PkgPath] = pkg.Dir })
	s.Explanations, err = explanations(p.world, p.world.Editable(), "", nil)
	return p.world.Roots[0].PkgPath, s, err
}
