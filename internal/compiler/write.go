package compiler

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/sinter-go/sinter/internal/compiler/generated"
)

const (
	// draftPrefix starts with a dot, so the go command ignores such files.
	draftPrefix = ".sinter-draft-"
	// draftLifetime is far longer than a run of gen keeps a draft, so an older one is from a run that was killed.
	draftLifetime = time.Minute
)

// Apply makes the changes. It writes every file under another name first, so none is ever seen
// half-written, and nothing changes if one cannot be written.
func Apply(changes []Change) error {
	drafts := make([]string, len(changes))
	defer func() {
		for i, change := range changes {
			if drafts[i] != "" {
				_ = os.Remove(drafts[i])
			}
			tidy(filepath.Dir(change.Path))
		}
	}()
	for i, change := range changes {
		if change.Content == nil {
			continue
		}
		dir := filepath.Dir(change.Path)
		drafts[i] = filepath.Join(dir, draftPrefix+rand.Text())
		err := os.MkdirAll(dir, 0o777)
		if err == nil {
			err = os.WriteFile(drafts[i], change.Content, 0o666)
		}
		if pathError, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathError.Err
		}
		if err != nil {
			return fmt.Errorf("cannot write %s: %w", change.Path, err)
		}
	}
	var errs []error
	for i, change := range changes {
		if change.Content != nil {
			errs = append(errs, os.Rename(drafts[i], change.Path))
		} else if err := os.Remove(change.Path); !errors.Is(err, fs.ErrNotExist) {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

// tidy removes abandoned drafts from dir, and the folders of the machine code once they are empty.
func tidy(dir string) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return
	}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), draftPrefix) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > draftLifetime {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
	c, _, _ := generated.Plain.NativeFiles()
	// Removing a folder succeeds only once it is empty.
	for generated.IsName(filepath.Join(dir, filepath.Base(c))) && os.Remove(dir) == nil {
		dir = filepath.Dir(dir)
	}
}
