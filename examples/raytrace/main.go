// Raytrace renders a still life by path tracing, as plain Go and compiled by Sinter, and compares the times.
//
//	sinter run ./examples/raytrace -width 800 -samples 16 -out still.png
//
// The paths are followed in render.go, meet shapes in shapes.go, and scatter in material.go.
package main

import (
	"bytes"
	"cmp"
	"context"
	"flag"
	"fmt"
	"image"
	"image/png"
	"os"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/examples/internal/demo"
	"github.com/sinter-go/sinter/examples/raytrace/vec"
)

const (
	minWidth   = 8
	maxWidth   = 8192
	maxSamples = 100_000
)

type options struct {
	width, samples int
	seed           uint64
	out            string
}

func main() {
	var o options
	flag.IntVar(&o.width, "width", 320, "`pixels` across the picture")
	flag.IntVar(&o.samples, "samples", 8, "`paths` through each pixel")
	flag.Uint64Var(&o.seed, "seed", 1, "`seed` of the paths")
	flag.StringVar(&o.out, "out", "", "PNG `file` to write the picture to")
	demo.Main("raytrace", &o)
}

func (o options) Validate() error {
	return cmp.Or(demo.InRange("width", o.width, minWidth, maxWidth), demo.InRange("samples", o.samples, 1, maxSamples))
}

func (o options) Run(ctx context.Context, dev *sinter.Device) (report string, err error) {
	scene, cam := stillLife()
	height := o.width * 3 / 4
	film, plain := sinter.Make2[vec.V](height, o.width), sinter.Make2[vec.V](height, o.width)
	var rays int64
	times, err := demo.Compare(dev, func() (err error) {
		rays, err = RenderOn(ctx, dev, film, scene, cam, o.samples, o.seed)
		return err
	}, func() error {
		Render(plain, scene, cam, o.samples, o.seed)
		return nil
	})
	if err != nil {
		return "", err
	}
	unlike, err := checkPixels(film, plain)
	if err != nil {
		return "", err
	}
	if o.out != "" {
		if err := save(ctx, dev, film, o.out); err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("pixels: %d\nrays: %d\npixels unlike plain Go's: %d\n%v", height*o.width, rays, unlike, times), nil
}

func save(ctx context.Context, dev *sinter.Device, film [][]vec.V, path string) error {
	img := image.NewRGBA(image.Rect(0, 0, len(film[0]), len(film)))
	if err := DevelopOn(ctx, dev, img, film); err != nil {
		return err
	}
	var file bytes.Buffer
	if err := png.Encode(&file, img); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o666)
}
