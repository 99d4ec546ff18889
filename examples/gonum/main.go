// Gonum smooths noisy measurements that are held in one gonum matrix. Its parts go to the twins as they are, with no copy.
//
//	sinter run ./examples/gonum -points 4000
//
// The loops are in smooth.go.
package main

import (
	"context"
	"flag"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/examples/internal/demo"
	"github.com/sinter-go/sinter/par"
)

// The columns of the table.
const (
	east = iota
	north
	truth
	measured
	smoothed
	columns
)

const (
	noise, width = 0.2, 0.04
	// maxPoints keeps the weights within a few gigabytes.
	maxPoints = 20_000
)

type options struct{ points int }

func main() {
	var o options
	flag.IntVar(&o.points, "points", 3000, "`number` of measurements")
	demo.Main("gonum", &o)
}

func (o options) Validate() error { return demo.InRange("points", o.points, 1, maxPoints) }

func (o options) Run(ctx context.Context, dev *sinter.Device) (report string, err error) {
	table, k := survey(o.points), mat.NewDense(o.points, o.points, nil)
	points, in, out := part(table, east, north), rowsOf(part(table, measured, measured)), rowsOf(part(table, smoothed, smoothed))
	var got, want float64
	times, err := demo.Compare(dev, func() (err error) {
		if err := AffinitiesOn(ctx, dev, k, points, width); err != nil {
			return err
		} else if err := AverageOn(ctx, dev, out, in, k); err != nil {
			return err
		}
		got, err = DistanceOn(ctx, dev, column(table, smoothed), column(table, truth))
		return err
	}, func() error {
		Affinities(k, points, width)
		Average(out, in, k)
		want = Distance(column(table, smoothed), column(table, truth))
		return nil
	})
	if err != nil {
		return "", err
	} else if !(math.Abs(got-want) <= 1e-9*want) {
		return "", fmt.Errorf("the error after smoothing is %v, but plain Go has %v", got, want)
	}
	return fmt.Sprintf("points: %d\nerror as measured: %.4f\nerror after smoothing: %.4f\n%v",
		o.points, Distance(column(table, measured), column(table, truth)), got, times), nil
}

func survey(n int) *mat.Dense {
	table, random := mat.NewDense(n, columns, nil), par.NewRand(1, 0)
	for i := range n {
		x, y := random.Float64(), random.Float64()
		height := math.Sin(4*x) * math.Cos(3*y)
		table.SetRow(i, []float64{east: x, north: y, truth: height, measured: height + noise*random.NormFloat64(), smoothed: 0})
	}
	return table
}

// part and column are strided views of the table.
func part(table *mat.Dense, first, last int) *mat.Dense {
	return table.Slice(0, table.RawMatrix().Rows, first, last+1).(*mat.Dense)
}

func column(table *mat.Dense, c int) *mat.VecDense { return table.ColView(c).(*mat.VecDense) }
