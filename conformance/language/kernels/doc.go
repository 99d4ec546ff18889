// Package kernels holds par loops that panic, call functions kept in other values, or use the standard library.
package kernels
