//go:build linux && (amd64 || arm64) && !sinter_nodrivers

package mpi

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter-go/sinter/internal/runtime/dynlib"
)

const libraryVariable = "SINTER_MPI_LIBRARY"

var libraryNames = map[string][]string{
	mpich:   {"libmpich.so.12", "libmpi.so.12", "libmpi_cray.so.12"},
	openMPI: {"libmpi.so.40"},
}

// candidates lists the libraries that suit the launcher: those installed with it, and then those that the system finds.
func (l launcher) candidates() []string {
	names, beside := libraryNames[l.family], launcherPath()
	if l.family == "" {
		// Slurm's own programs come with no library, so the one that goes with the user's mpiexec is meant.
		names = slices.Concat(libraryNames[openMPI], libraryNames[mpich])
		beside = mpiexecOnPath()
		if isSet("PMI_FD") && !isSet("PMIX_RANK") {
			names = slices.Concat(libraryNames[mpich], libraryNames[openMPI])
		}
	}
	names = slices.Concat(names, []string{"libmpi_abi.so.1", "libmpi_abi.so.0"})
	var paths []string
	if program, err := filepath.EvalSymlinks(beside); err == nil {
		for _, name := range names {
			for _, folder := range []string{"../lib", "../lib64", "../lib/release"} {
				path := filepath.Join(filepath.Dir(program), folder, name)
				if _, err := os.Stat(path); err == nil {
					paths = append(paths, path)
				}
			}
		}
	}
	return append(paths, names...)
}

func mpiexecOnPath() string {
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		path := filepath.Join(folder, "mpiexec")
		if _, err := os.Stat(path); err == nil && filepath.IsAbs(path) {
			return path
		}
	}
	return ""
}

// launcherPath returns the program of the nearest ancestor that belongs to an MPI implementation, or "".
func launcherPath() string {
	for pid := os.Getppid(); pid > 1; pid = parentOf(pid) {
		path, _ := os.Readlink(fmt.Sprintf("/proc/%d/exe", pid))
		if slices.ContainsFunc([]string{"hydra", "mpiexec", "mpirun", "orte", "prte"}, func(prefix string) bool { return strings.HasPrefix(filepath.Base(path), prefix) }) {
			return path
		}
	}
	return ""
}

func parentOf(pid int) int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "\nPPid:")
	line, _, _ := strings.Cut(rest, "\n")
	parent, _ := strconv.Atoi(strings.TrimSpace(line))
	return parent
}

// load finds the library, and refuses one that cannot talk to the launcher.
func (l launcher) load() (*api, string, error) {
	candidates := l.candidates()
	advice := "install the one that goes with the launcher, or set " + libraryVariable + " to its path"
	if path := os.Getenv(libraryVariable); path != "" {
		candidates, advice = []string{path}, "correct or unset "+libraryVariable
	}
	library, err := dynlib.Open(candidates...)
	if err != nil {
		return nil, "", fmt.Errorf("no MPI library (%w): %s", err, advice)
	}
	m, err := bind(library)
	if err != nil {
		return nil, "", fmt.Errorf("no library for MPI 3 or later (%w): %s", err, advice)
	}
	if l.family != "" && m.name != l.family && m.name != standardABI.name {
		return nil, "", mismatch(fmt.Sprintf("the launcher is %s's and %s is %s's", l.family, library.Name, m.name))
	}
	return m, library.Name, nil
}

// Find names the libraries that are installed, without starting one.
func Find() (string, error) {
	var found []string
	for _, family := range []string{mpich, openMPI} {
		if m, path, err := (launcher{family: family}).load(); err == nil && !slices.Contains(found, m.name+" in "+path) {
			found = append(found, m.name+" in "+path)
		}
	}
	if found == nil {
		m, path, err := launcher{}.load()
		if err != nil {
			return "", err
		}
		found = append(found, m.name+" in "+path)
	}
	return strings.Join(found, ", "), nil
}

func mismatch(finding string) error {
	return fmt.Errorf("the MPI launcher does not match the library: %s; use the mpiexec that came with the library, or set %s", finding, libraryVariable)
}
