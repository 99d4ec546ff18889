package peers

import (
	"os"
	"testing"
)

func TestBuildCachesByFlags(t *testing.T) {
	toolchain, err := OpenMP.Find(t.Context())
	if err != nil {
		t.Skip(err)
	}
	cacheDir := t.TempDir()
	build := func() os.FileInfo {
		t.Helper()
		program, err := toolchain.Build(t.Context(), "launch", cacheDir)
		if err != nil {
			t.Fatal(err)
		}
		info, err := os.Stat(program)
		if err != nil {
			t.Fatal(err)
		}
		return info
	}
	first := build()
	if !os.SameFile(first, build()) {
		t.Error("an unchanged program was built again")
	}
	toolchain.command = append(toolchain.command, "-O1")
	if os.SameFile(first, build()) {
		t.Error("a program built with other flags was reused")
	}
}
