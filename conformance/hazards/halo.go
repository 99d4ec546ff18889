package hazards

import "github.com/sinter-go/sinter/par"

const radius = 4

// wideStencil wraps around at the top and the bottom, so that every row needs eight others.
//
//sinter:compile
func wideStencil(u, next [][]int, width int) {
	rows := len(u)
	for range 3 {
		for i := range par.N(rows) {
			for j := range par.N(width) {
				sum := u[i][j]
				for d := 1; d <= radius; d++ {
					sum += d*u[(i+d)%rows][j] - u[(i+radius*rows-d)%rows][j]
				}
				next[i][j] = sum
			}
		}
		for i := range par.Range(radius, rows-radius) {
			for j := range par.Range(radius, width-radius) {
				u[i][j] = next[i-radius][j] + 2*next[i+radius][j] + 3*next[i][j-radius] + 5*next[i][j+radius]
			}
		}
		u, next = next, u
	}
}
