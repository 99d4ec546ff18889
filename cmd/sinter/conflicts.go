package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"github.com/sinter-go/sinter/internal/compiler"
)

func conflictsFlag(flags *flag.FlagSet) *bool {
	return flags.Bool("conflicts", false, "make slow twins that return an error where the iterations of a par loop conflict")
}

func emitStage(conflicts bool) compiler.Stage {
	if conflicts {
		return (*compiler.Package).EmitWatched
	}
	return (*compiler.Package).Emit
}

// runOverlaid builds a program with changes that only the go command sees, and runs it.
func runOverlaid(changes []compiler.Change, pkg string, args []string) (err error) {
	dir, err := os.MkdirTemp("", "sinter-overlay-")
	if err != nil {
		return err
	}
	defer func() {
		if removal := os.RemoveAll(dir); err == nil {
			err = removal
		}
	}()
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	for i, c := range changes {
		// An empty name hides the file.
		if overlay.Replace[c.Path] = ""; c.Content == nil {
			continue
		}
		overlay.Replace[c.Path] = filepath.Join(dir, fmt.Sprint(i))
		if err := os.WriteFile(overlay.Replace[c.Path], c.Content, 0o666); err != nil {
			return err
		}
	}
	text, err := json.Marshal(overlay)
	if err != nil {
		return err
	}
	file := filepath.Join(dir, "overlay.json")
	if err := os.WriteFile(file, text, 0o666); err != nil {
		return err
	}
	return buildAndRun(pkg, args, "-overlay", file)
}
