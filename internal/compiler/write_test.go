package compiler

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/sinter-go/sinter/internal/compiler/generated"
)

func folderWith(t *testing.T, files fstest.MapFS) (dir string, list func() string) {
	dir = t.TempDir()
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	return dir, func() (text string) {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			content, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
			text += entry.Name() + "=" + string(content) + " "
		}
		return text
	}
}

func TestNothingChangesIfOneFileCannotBeWritten(t *testing.T) {
	dir, list := folderWith(t, fstest.MapFS{"a": {Data: []byte("old")}, "b": {Data: []byte("old")}, "file": {}})
	before := list()
	err := Apply([]Change{
		{Path: filepath.Join(dir, "a"), Content: []byte("new")},
		{Path: filepath.Join(dir, "b")},
		{Path: filepath.Join(dir, generated.Native, "kernels.c"), Content: []byte("new")},
		{Path: filepath.Join(dir, "file", "c"), Content: []byte("new")},
	})
	if err == nil || !strings.HasPrefix(err.Error(), "cannot write "+filepath.Join(dir, "file", "c")) || list() != before {
		t.Errorf("got %v, and the files %s", err, list())
	}
}

func TestOnlyAbandonedDraftsAreRemoved(t *testing.T) {
	dir, list := folderWith(t, fstest.MapFS{draftPrefix + "killed": {}, draftPrefix + "running": {}})
	if err := os.Chtimes(filepath.Join(dir, draftPrefix+"killed"), time.Time{}, time.Now().Add(-2*draftLifetime)); err != nil {
		t.Fatal(err)
	}
	err := Apply([]Change{{Path: filepath.Join(dir, "a"), Content: []byte("new")}, {Path: filepath.Join(dir, "gone already")}})
	if want := draftPrefix + "running= a=new "; err != nil || list() != want {
		t.Errorf("got %v, and the files %s", err, list())
	}
}

func TestAFileCutAnywhereIsOursAndOutOfDate(t *testing.T) {
	whole := generated.Header("") + "\npackage p\n\nimport \"a\"\n\nvar _sinterSourceLayout = a.Layout{\n\tLines: {1},\n}\n"
	for end := range len(whole) - 1 {
		cut := []byte(whole[:end])
		if generated.IsForeign(generated.Plain.Go, cut) || sameProgram(generated.Plain.Go, cut, []byte(whole)) {
			t.Errorf("%q passes for the user's, or for the whole", cut)
		}
	}
	if moved := strings.Replace(whole, "{1}", "{2, 3}", 1); !sameProgram(generated.Plain.Go, []byte(moved), []byte(whole)) {
		t.Error("the layout counts")
	}
}
