package main

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/sinter-go/sinter"
)

// On a GPU, arrays that are kept are uploaded once, however many calls use them.
func Example_keep() {
	dev, err := sinter.Open("")
	if err != nil {
		log.Fatal(err)
	}
	counts, samples := make([]int32, 2), []float64{0.5, 1.5, 1.75, 3.5}
	kept, err := dev.Keep(samples)
	if err != nil {
		log.Fatal(err)
	}
	for _, top := range []float64{2, 4} {
		outside, err := HistogramOn(context.Background(), dev, counts, samples, 0, top)
		fmt.Println(counts, outside, err)
	}
	fmt.Println(errors.Join(kept.Release(), dev.Close()))
	// Output:
	// [1 2] 1 <nil>
	// [3 1] 0 <nil>
	// <nil>
}
