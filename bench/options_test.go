package main

import (
	"io"
	"strings"
	"testing"
)

func TestBadOptionsAreExplained(t *testing.T) {
	for args, want := range map[string]string{
		"-workloads cg":      `"cg" is not one of stream,cg-large`,
		"-only sinter,fussy": `"fussy" is not one of go,sinter`,
		"-rounds 0":          "at least 1",
		"stream":             "-workloads picks workloads",
	} {
		_, err := parseOptions(strings.Fields(args), io.Discard)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", args, err, want)
		}
	}
}
