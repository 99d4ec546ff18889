package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestBatchesEndAtFixedSeeds(t *testing.T) {
	var got []string
	for seeds := range (campaign{seeds: span{95, 120}, batchSize: 100}).batches {
		got = append(got, fmt.Sprint(seeds))
	}
	if want := []string{"95-100", "101-200", "201-214"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestLedgerSurvivesALineCutShort(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, ledgerName), []byte("{\"Key\":\"cut\",\"Ta\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	if err := appendToLedger(dir, entry{"whole", tally{Programs: 7}}); err != nil {
		t.Fatal(err)
	}
	if got, err := readLedger(dir); err != nil || len(got) != 1 || got["whole"].Programs != 7 {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestABugThatNoLongerAppliesSaysSo(t *testing.T) {
	_, err := bug{Name: "stale", File: "go.mod", Old: "absent text"}.overlay("..", t.TempDir())
	if err == nil || !strings.Contains(err.Error(), "stale no longer applies") {
		t.Errorf("got %v", err)
	}
}
