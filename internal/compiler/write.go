package compiler

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// A Change brings one generated file up to date. A nil Content removes the file.
type Change struct {
	Path    string
	Content []byte
}

// Changes compares the package's generated files with those on disk.
func (p *Package) Changes(ptx PTX) ([]Change, error) {
	files, sources, err := p.files()
	if err != nil {
		return nil, err
	}
	var changes []Change
	for _, name := range []string{cFile, cgoFile, noCgoFile, goFile, ptxFile} {
		path, wanted := filepath.Join(p.source.Dir, filepath.FromSlash(name)), files[name]
		found, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		// Git on Windows may have changed the line endings.
		found = bytes.ReplaceAll(found, []byte("\r\n"), []byte("\n"))
		if name == ptxFile {
			if wanted, err = ptx.file(found, p.source.Name, sources); err != nil {
				return nil, err
			}
		}
		switch foreign := len(found) > 0 && !bytes.HasPrefix(found, []byte(generatedLine)); {
		case foreign && wanted != nil:
			return nil, fmt.Errorf("%s was not written by sinter gen, which needs that name; rename the file", path)
		case !foreign && !bytes.Equal(found, wanted):
			changes = append(changes, Change{path, wanted})
		}
	}
	return changes, nil
}

// Apply makes the change. The file is never seen half-written.
func (c Change) Apply() error {
	dir := filepath.Dir(c.Path)
	if c.Content == nil {
		err := os.Remove(c.Path)
		if filepath.Base(dir) == nativePackage {
			// This succeeds once the folder is empty.
			_ = os.Remove(dir)
		}
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	// The go command ignores files whose names start with a dot.
	temporary := filepath.Join(dir, fmt.Sprintf(".%s.%d", filepath.Base(c.Path), os.Getpid()))
	err := os.WriteFile(temporary, c.Content, 0o666)
	if err == nil {
		err = os.Rename(temporary, c.Path)
	}
	if err != nil {
		_ = os.Remove(temporary)
	}
	return err
}
