package ensemble

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// A journal is a file of JSON lines: a head, and then a Result for each instance that has finished.
type journal struct{ file *os.File }

const (
	journalName    = ".sinter-ensemble"
	journalVersion = 1
)

type journalHead struct {
	Version int    `json:"version"`
	Program string `json:"program"`
}

// readJournal passes over a line that a crash has cut short. If there is no file, nothing has finished.
func readJournal(folder string) (head journalHead, results []Result, err error) {
	path := filepath.Join(folder, journalName)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return head, nil, nil
	} else if err != nil {
		return head, nil, err
	}
	first, rest, _ := bytes.Cut(text, []byte("\n"))
	if json.Unmarshal(first, &head) != nil || head.Version != journalVersion {
		return head, nil, fmt.Errorf("%s is damaged, or from a later version of Sinter; leave out -resume to start again", path)
	}
	for line := range bytes.Lines(rest) {
		var r Result
		if json.Unmarshal(line, &r) == nil && r.Finished {
			results = append(results, r)
		}
	}
	return head, results, nil
}

// startJournal replaces the old one only once the new one has all that is kept of it.
func startJournal(folder, program string, kept []Result) (*journal, error) {
	path := filepath.Join(folder, journalName)
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	err := encoder.Encode(journalHead{journalVersion, program})
	for _, r := range kept {
		err = errors.Join(err, encoder.Encode(r))
	}
	if err = errors.Join(err, os.WriteFile(path+".new", text.Bytes(), 0o666)); err == nil {
		err = os.Rename(path+".new", path)
	}
	if err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	return &journal{file}, err
}

func (j *journal) add(r Result) error { return json.NewEncoder(j.file).Encode(r) }

func (j *journal) close() error { return j.file.Close() }
