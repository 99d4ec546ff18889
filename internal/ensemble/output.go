package ensemble

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// output is the folder of an ensemble's files.
type output struct {
	*Ensemble
	results []Result
	// relayed counts the instances whose output has been copied or passed over.
	relayed       int
	beforeWriting func()
}

// partial ends the name of a file whose instance was interrupted.
const partial = ".partial"

func (e *Ensemble) file(instance int, suffix string) string {
	return filepath.Join(e.Folder, fmt.Sprint(instance, suffix))
}

func setAside(path string) error {
	if info, err := os.Stat(path); err == nil && info.Size() == 0 {
		return os.Remove(path)
	}
	return os.Rename(path, path+partial)
}

// open starts the journal. When resuming, it takes over the results whose arguments are unchanged and whose output is still there.
func (o *output) open() (*journal, error) {
	if err := os.MkdirAll(o.Folder, 0o777); err != nil {
		return nil, err
	}
	var kept []Result
	if o.Resume {
		head, earlier, err := readJournal(o.Folder)
		if err != nil {
			return nil, err
		}
		for _, r := range earlier {
			if at := r.Instance - 1; at >= 0 && at < len(o.results) && slices.Equal(r.Args, o.results[at].Args) && o.hasFiles(r.Instance) {
				r.Line, r.Resumed = o.results[at].Line, true
				o.results[at], kept = r, append(kept, r)
			}
		}
		if len(kept) > 0 && head.Program != o.Program.Identity {
			if _, err := fmt.Fprintf(o.Stderr, "sinter: the program has changed since %d of the instances ran; their results are kept\n", len(kept)); err != nil {
				return nil, err
			}
		}
	}
	stale, _ := fs.Glob(os.DirFS(o.Folder), "*"+partial)
	for _, name := range stale {
		var instance int
		if _, err := fmt.Sscanf(name, "%d.", &instance); err == nil && slices.Contains([]string{fmt.Sprint(instance, ".out", partial), fmt.Sprint(instance, ".err", partial)}, name) {
			_ = os.Remove(filepath.Join(o.Folder, name))
		}
	}
	return startJournal(o.Folder, o.Program.Identity, kept)
}

func (o *output) hasFiles(instance int) bool {
	_, errOut := os.Stat(o.file(instance, ".out"))
	_, errErr := os.Stat(o.file(instance, ".err"))
	return errOut == nil && errErr == nil
}

// relay copies the output of finished instances, up to the first that is not, or at the end past those.
func (o *output) relay(atEnd bool) error {
	for ; o.Relay && o.relayed < len(o.results); o.relayed++ {
		r := o.results[o.relayed]
		if !r.Finished && !atEnd {
			break
		} else if !r.Finished {
			continue
		}
		if err := errors.Join(o.copy(o.Stdout, o.file(r.Instance, ".out")), o.copy(o.Stderr, o.file(r.Instance, ".err"))); err != nil {
			o.relayed = len(o.results)
			return err
		}
	}
	return nil
}

func (o *output) copy(to io.Writer, path string) error {
	if info, err := os.Stat(path); err != nil || info.Size() == 0 {
		return err
	}
	from, err := os.Open(path)
	if err != nil {
		return err
	}
	o.beforeWriting()
	_, err = io.Copy(to, from)
	return errors.Join(err, from.Close())
}
