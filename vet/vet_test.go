package vet_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"
	"golang.org/x/tools/txtar"

	"github.com/sinter-go/sinter/vet"
)

const modulePath = "github.com/sinter-go/sinter"

func TestAnalyzer(t *testing.T) {
	archive, err := txtar.ParseFile(filepath.Join("testdata", "refusals.txtar"))
	if err != nil {
		t.Fatal(err)
	}
	checkout, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(filepath.Join(checkout, name))
		if err != nil {
			t.Fatal(err)
		}
		user := fmt.Sprintf("module example.com/user\nrequire %[1]s v0.0.0\nreplace %[1]s => %[2]q", modulePath, checkout)
		archive.Files = append(archive.Files, txtar.File{Name: name, Data: []byte(strings.Replace(string(text), "module "+modulePath, user, 1))})
	}
	files, err := txtar.FS(archive)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GOWORK", "off")
	analysistest.Run(t, dir, vet.Analyzer, "./...")
}

func TestProgramsDoNotLinkTheCompiler(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", modulePath, modulePath+"/par", modulePath+"/rt").Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, heavy := range []string{"golang.org/x/tools/", "golang.org/x/mod/", modulePath + "/internal/compiler", "go/ast", "go/types", "os/exec"} {
		if strings.Contains(string(out), "\n"+heavy) {
			t.Errorf("programs depend on %s", heavy)
		}
	}
}
