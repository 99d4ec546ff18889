//go:build unix

package hub

import (
	"os"
	"syscall"
)

// Inherited returns the line that a process was started with, as its first two extra files. Its own children do not get it.
func Inherited() Line {
	const from, to = 3, 4
	syscall.CloseOnExec(from)
	syscall.CloseOnExec(to)
	return Line{os.NewFile(from, "hub"), os.NewFile(to, "hub")}
}
