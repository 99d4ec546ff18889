package gpu

import (
	"os"
	"path/filepath"
	"testing"
)

// compilationsWith runs one kernel on a new engine with a cache in dir, and counts what that compiles.
func compilationsWith(t *testing.T, dir string) int {
	t.Helper()
	e, driver := openFake(t, 64<<20)
	t.Setenv(CacheVariable, dir)
	e.cache = openDiskCache()
	x := noise(5)
	if got, want := mixOn(t, begin(t, e), all(x), all(nil)), mix(0, [][]byte{x}, nil, false); got != want {
		t.Errorf("got %#x, want %#x", got, want)
	}
	return driver.compilations
}

func TestADamagedCacheCostsOneCompilation(t *testing.T) {
	rewrite := func(edit func([]byte) []byte) func(string) error {
		return func(path string) error {
			content, err := os.ReadFile(path)
			check(t, err)
			return os.WriteFile(path, edit(content), 0o600)
		}
	}
	for name, damage := range map[string]func(path string) error{
		"empty":     rewrite(func([]byte) []byte { return nil }),
		"truncated": rewrite(func(b []byte) []byte { return b[:len(b)-1] }),
		// This makes the binary of another kernel, which the driver would load.
		"garbled": rewrite(func(b []byte) []byte { b[len("mix ")]++; return b }),
		"refused by the driver": func(path string) error {
			diskCache(filepath.Dir(path)).put(filepath.Base(path), []byte("for another driver"))
			return nil
		},
		"unreadable": func(path string) error { check(t, os.Remove(path)); return os.Symlink(path, path) },
	} {
		t.Run(name, func(t *testing.T) {
			dir := filepath.Join(t.TempDir(), "not", "made", "yet")
			if first, second := compilationsWith(t, dir), compilationsWith(t, dir); first != 1 || second != 0 {
				t.Fatalf("%d compilations and then %d, want 1 and 0", first, second)
			}
			files, err := os.ReadDir(dir)
			check(t, err)
			check(t, damage(filepath.Join(dir, files[0].Name())))
			if first, second := compilationsWith(t, dir), compilationsWith(t, dir); first != 1 || second != 0 {
				t.Errorf("after the damage, %d compilations and then %d, want 1 and 0", first, second)
			}
		})
	}
}

func TestWithoutACacheEachEngineCompiles(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.WriteFile("file", nil, 0o600))
	for _, dir := range []string{"off", filepath.Join("file", "impossible")} {
		if n := compilationsWith(t, dir) + compilationsWith(t, dir); n != 2 {
			t.Errorf("%s: %d compilations, want 2", dir, n)
		}
	}
	if files, err := os.ReadDir("."); err != nil || len(files) != 1 {
		t.Errorf("the folder holds %v, %v", files, err)
	}
}
