package mpi

import (
	"cmp"
	"os"
	"slices"
	"strconv"
	"strings"
)

// A launcher is what started the process, as far as the environment shows.
type launcher struct {
	// ranks is 0 if it is not told.
	ranks int
	// family is that of the libraries which can talk to it, or "" for any.
	family string
}

const (
	mpich   = "MPICH"
	openMPI = "Open MPI"
)

func number(variable string) int {
	n, _ := strconv.Atoi(os.Getenv(variable))
	return n
}

func isSet(variables ...string) bool {
	return slices.ContainsFunc(variables, func(name string) bool { return os.Getenv(name) != "" })
}

// findLauncher reports false if the process is not one of several ranks.
func findLauncher() (l launcher, found bool) {
	switch {
	case isSet("OMPI_COMM_WORLD_SIZE"):
		l = launcher{number("OMPI_COMM_WORLD_SIZE"), openMPI}
	case isSet("PMI_RANK", "PMI_ID") && isSet("MPI_LOCALNRANKS"):
		l = launcher{number("PMI_SIZE"), mpich}
	case isSet("PMI_RANK", "PMIX_RANK"):
		l = launcher{ranks: cmp.Or(number("PMI_SIZE"), number("SLURM_STEP_NUM_TASKS"))}
	default:
		return l, false
	}
	return l, l.ranks != 1
}

// WithoutLauncher returns an environment in which a process does not take itself for a rank.
func WithoutLauncher(environment []string) []string {
	return slices.DeleteFunc(slices.Clone(environment), func(setting string) bool {
		return slices.ContainsFunc([]string{"OMPI_COMM_WORLD_", "PMI_", "PMIX_", "SLURM_STEP_NUM_TASKS="}, func(prefix string) bool {
			return strings.HasPrefix(setting, prefix)
		})
	})
}
