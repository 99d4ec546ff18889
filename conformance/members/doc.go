// Package members tests the devices that have several: groups of accelerators, and the ranks of MPI jobs.
// It counts what moves between them, and starts itself under each MPI launcher that is installed.
package members
