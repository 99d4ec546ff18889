package main

import (
	"bytes"
	"image"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/examples/internal/demotest"
	"github.com/sinter-go/sinter/examples/raytrace/vec"
)

// Run itself checks the film against plain Go's.
func TestPictureMatchesPlainGo(t *testing.T) {
	const width, height = 36, 27
	o := options{width: width, samples: 3, seed: 1, out: filepath.Join(t.TempDir(), "still.png")}
	scene, cam := stillLife()
	film, img := sinter.Make2[vec.V](height, width), image.NewRGBA(image.Rect(0, 0, width, height))
	rays := float64(Render(film, scene, cam, o.samples, o.seed))

	demotest.OnEachDevice(t, func(t *testing.T, dev *sinter.Device) {
		report, err := o.Run(t.Context(), dev)
		demotest.Must(t, err)
		demotest.WantValue(t, report, "rays", rays, rays/100)

		_, err = RenderOn(t.Context(), dev, film, scene, cam, o.samples, o.seed)
		demotest.Must(t, err)
		Develop(img, film)
		var want bytes.Buffer
		demotest.Must(t, png.Encode(&want, img))
		got, err := os.ReadFile(o.out)
		demotest.Must(t, err)
		if !bytes.Equal(got, want.Bytes()) {
			t.Error("the file is not what plain Go develops from the same film")
		}
	})
}

func wantMeanRed(t *testing.T, dev *sinter.Device, scene *Scene, cam Camera, want, margin float64) {
	t.Helper()
	const side = 16
	film := sinter.Make2[vec.V](side, side)
	_, err := RenderOn(t.Context(), dev, film, scene, cam, 8, 1)
	demotest.Must(t, err)
	mean := 0.0
	for _, row := range film {
		for _, c := range row {
			mean += float64(c.X) / (side * side)
		}
	}
	if !demotest.Within(mean, want, margin) {
		t.Errorf("mean radiance %g, want %g within %g", mean, want, margin)
	}
}

// Shapes that absorb nothing vanish against a uniform sky, but for the paths cut short.
func TestWhiteFurnaceConservesEnergy(t *testing.T) {
	scene, cam := stillLife()
	scene.Lamps, scene.Planes, scene.Sky = nil, scene.Planes[:1], vec.All(1)
	for i := range scene.Materials {
		scene.Materials[i].Albedo = vec.All(1)
	}
	demotest.OnEachDevice(t, func(t *testing.T, dev *sinter.Device) {
		wantMeanRed(t, dev, scene, cam, 0.99, 0.0101)
	})
}

func TestLampObeysTheInverseSquareLawAndCastsShadows(t *testing.T) {
	const albedo, intensity, height = 0.5, 10, 2
	demotest.OnEachDevice(t, func(t *testing.T, dev *sinter.Device) {
		scene := &Scene{
			Materials: []Material{{Albedo: vec.All(albedo)}, {}},
			Planes:    []Plane{{Normal: vec.V{Y: 1}}},
			Lamps:     []Lamp{{vec.V{Y: height}, vec.All(intensity)}},
		}
		cam := Camera{Eye: vec.V{Y: 1, Z: 3}, Field: 0.001}
		wantMeanRed(t, dev, scene, cam, albedo/math.Pi*intensity/(height*height), 1e-4)
		scene.Spheres = []Sphere{{Centre: vec.V{Y: 1}, Radius: 0.2, Material: 1}}
		wantMeanRed(t, dev, scene, cam, 0, 0)
	})
}

func TestUnknownFinishIsAnError(t *testing.T) {
	scene, cam := stillLife()
	scene.Materials[0].Finish = Glass + 1
	demotest.OnEachDevice(t, func(t *testing.T, dev *sinter.Device) {
		_, err := RenderOn(t.Context(), dev, sinter.Make2[vec.V](6, 8), scene, cam, 1, 1)
		demotest.WantError(t, err, "unknown finish")
	})
}

func TestCheckNoticesABadPicture(t *testing.T) {
	film, plain := sinter.Make2[vec.V](2, 3), sinter.Make2[vec.V](2, 3)
	film[1][2].Z = 0.1
	_, err := checkPixels(film, plain)
	demotest.WantError(t, err, "1 of 6 pixels")
}

func TestBadOptionsAreRefused(t *testing.T) {
	demotest.WantError(t, options{width: minWidth - 1, samples: 1}.Validate(), "-width is 7, but must be from 8")
	demotest.WantError(t, options{width: minWidth}.Validate(), "-samples is 0")
}
