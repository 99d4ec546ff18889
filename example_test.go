package sinter_test

import (
	"fmt"
	"log"

	"github.com/sinter-go/sinter"
)

func ExampleOpen() {
	dev, err := sinter.Open("cpu")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(dev, dev.Rank(), "of", dev.Ranks(), dev.Close())
	// Output: cpu 0 of 1 <nil>
}

func ExampleMake3() {
	grid := sinter.Make3[float32](2, 3, 4)
	grid[1][2][3] = 5
	fmt.Println(len(grid), len(grid[1]), grid[1][2])
	// Output: 2 3 [0 0 0 5]
}

func ExampleView2() {
	flat := []int{1, 2, 3, 4, 5, 6}
	rows := sinter.View2(flat, 2, 3)
	rows[1][0] = 40
	fmt.Println(rows, flat)
	// Output: [[1 2 3] [40 5 6]] [1 2 3 40 5 6]
}

// For a gonum matrix, pass the Data, Rows, Cols and Stride of its RawMatrix.
func ExampleStrided2() {
	matrix := []int{
		1, 2, 3,
		4, 5, 6,
		7, 8, 9,
	}
	corner := sinter.Strided2(matrix[4:], 2, 2, 3)
	corner[1][1] = 90
	fmt.Println(corner, matrix[8])
	// Output: [[5 6] [8 90]] 90
}
