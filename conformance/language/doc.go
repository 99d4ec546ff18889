// Package language holds functions that use the less common parts of Go, for comparison with their twins.
package language
