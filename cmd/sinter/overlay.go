package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/sinter-go/sinter/internal/compiler"
)

// withScratch runs use with a temporary folder.
func withScratch(use func(dir string) error) (err error) {
	dir, err := os.MkdirTemp("", "sinter-")
	if err != nil {
		return err
	}
	defer func() {
		if removal := os.RemoveAll(dir); err == nil {
			err = removal
		}
	}()
	return use(dir)
}

// buildOverlaid builds a program with changes that only the go command sees. Their files go in dir.
func buildOverlaid(changes []compiler.Change, pkg, binary, dir string, flags ...string) error {
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	for i, c := range changes {
		// An empty name hides the file.
		if overlay.Replace[c.Path] = ""; c.Content == nil {
			continue
		}
		overlay.Replace[c.Path] = filepath.Join(dir, fmt.Sprint(i, filepath.Ext(c.Path)))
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
	if len(changes) > 0 {
		flags = append(flags, "-overlay", file)
	}
	build := exec.Command("go", slices.Concat([]string{"build", "-o", binary}, flags, []string{pkg})...)
	build.Stderr = os.Stderr
	return await(build, func() {})
}
