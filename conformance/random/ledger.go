package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// The ledger has a line for each batch that passed, so that a campaign can resume.
const ledgerName = "passed.jsonl"

type entry struct {
	// Key names the compiler, the programs and the recipe.
	Key   string
	Tally tally
}

func readLedger(dir string) (map[string]tally, error) {
	text, err := os.ReadFile(filepath.Join(dir, ledgerName))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	passed := map[string]tally{}
	for line := range bytes.Lines(text) {
		// A line that was cut short only means that its batch runs again.
		if e := (entry{}); json.Unmarshal(line, &e) == nil {
			passed[e.Key] = e.Tally
		}
	}
	return passed, nil
}

func appendToLedger(dir string, e entry) error {
	file, err := os.OpenFile(filepath.Join(dir, ledgerName), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(file).Encode(e), file.Close())
}
