package cudatest

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
)

//go:embed native
var sources embed.FS

const (
	driverLibrary = "libcuda-test.so"
	nvrtcLibrary  = "libnvrtc-test.so"
)

// build returns a cached folder with both libraries, and beside them the sources, which the
// driver needs to compile kernels.
func build(compiler, toolkit string) (string, error) {
	common := []string{
		"-std=c++17", "-O1", "-Wall", "-shared", "-fPIC", "-pthread", "-Wl,-Bsymbolic,-z,defs,-z,nodelete",
		"-isystem", filepath.Join(toolkit, "include"),
	}
	commands := [][]string{
		append([]string{"-o", driverLibrary, "native/driver.cpp", "-ldl",
			"-DHOST_COMPILER=" + strconv.Quote(compiler)}, common...),
		append([]string{"-o", nvrtcLibrary, "native/nvrtc.cpp", "-ldl",
			"-DREAL_NVRTC=" + strconv.Quote(filepath.Join(toolkit, "lib", "libnvrtc.so"))}, common...),
	}
	key, err := fingerprint(commands, compiler, filepath.Join(toolkit, "include", "cuda.h"))
	if err != nil {
		return "", err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	folder := filepath.Join(cache, "sinter-cudatest", key)
	if exists(folder) {
		return folder, nil
	}
	return folder, publish(folder, compiler, commands)
}

// publish builds in a private folder and renames it, so that no process sees half a build.
func publish(folder, compiler string, commands [][]string) error {
	if err := os.MkdirAll(filepath.Dir(folder), 0o755); err != nil {
		return err
	}
	private, err := os.MkdirTemp(filepath.Dir(folder), "building-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(private) }()
	if err := os.CopyFS(private, sources); err != nil {
		return err
	}
	for _, arguments := range commands {
		command := exec.Command(compiler, arguments...)
		command.Dir = private
		if output, err := command.CombinedOutput(); err != nil {
			return fmt.Errorf("%w\n%s", err, output)
		}
	}
	// Losing the race to another process is as good as winning it.
	if err := os.Rename(private, folder); err != nil && !exists(folder) {
		return err
	}
	return nil
}

// fingerprint changes with the sources, the commands and the contents of the given files.
func fingerprint(commands [][]string, files ...string) (string, error) {
	content := fmt.Appendf(nil, "%q", commands)
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			return "", err
		}
		content = append(content, data...)
	}
	err := fs.WalkDir(sources, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := sources.ReadFile(path)
		content = append(append(content, path...), data...)
		return err
	})
	return fmt.Sprintf("%.12x", sha256.Sum256(content)), err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
