package main

import (
	"fmt"

	"github.com/sinter-go/sinter/examples/raytrace/vec"
)

const (
	// sameColour is less than a picture of eight bits can show.
	sameColour = 2e-3
	// maxUnlikeShare is not zero because, where plain Go contracts multiply-add, a path may take another turn.
	maxUnlikeShare = 0.05
)

// checkPixels counts the pixels that differ visibly from plain Go's.
func checkPixels(film, plain [][]vec.V) (unlike int, err error) {
	for y, row := range film {
		for x, colour := range row {
			if d := colour.Sub(plain[y][x]); !(d.Dot(d) <= sameColour*sameColour) {
				unlike++
			}
		}
	}
	if pixels := len(film) * len(film[0]); float64(unlike) > maxUnlikeShare*float64(pixels) {
		return 0, fmt.Errorf("%d of %d pixels are unlike plain Go's", unlike, pixels)
	}
	return unlike, nil
}
