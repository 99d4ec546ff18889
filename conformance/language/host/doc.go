// Package host checks that host code means what it does in plain Go, where generated code cannot just repeat its names.
package host
