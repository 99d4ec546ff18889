package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
)

func TestBadOptionsAreExplained(t *testing.T) {
	for args, want := range map[string]string{
		"-workloads cg":             `"cg" is not one of adaptive,bezier`,
		"-only sinter,fussy":        `"fussy" is not one of go,sinter`,
		"-rounds -1":                "must not be negative",
		"-only torch":               "torch, which does not run beside -device cpu",
		"-device cuda -only openmp": "openmp, which does not run beside -device cuda",
		"-without layout,magic":     `"magic" is not a technique`,
		"-without layout,":          "name is missing",
		"-grow 0.5":                 "between 1 and",
		"-patience 0":               "must be positive",
		"stream":                    "-workloads picks workloads",
	} {
		_, err := parseOptions(strings.Fields(args), io.Discard)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", args, err, want)
		}
	}
}

func TestTheDevicePicksContestantsAndSizes(t *testing.T) {
	for args, want := range map[string]string{
		"-device go":                              "[go sinter openmp kokkos raja halide tuned] 8 workloads, from size 12000000",
		"-only sinter,fusion-off":                 "[sinter fusion-off] 8 workloads, from size 12000000",
		"-only go -workloads kernels,eos -size 9": "[go] 1 workloads, from size 9",
		"-only go -workloads fusion":              "[go] 8 workloads, from size 12000000",
		"-device opencl:1":                        "[sinter fusion-off] 7 workloads, from size 12000000",
		"-device cuda":                            "[sinter fusion-off cuda cuda-fused torch] 7 workloads, from size 50000000",
		"-device cuda:1 -only go -tiny":           "[go] 7 workloads, from size 100003",
	} {
		opts, err := parseOptions(strings.Fields("-cache unused "+args), io.Discard)
		if err != nil {
			t.Fatal(err)
		}
		var names []string
		for _, impl := range opts.implementations {
			names = append(names, string(impl.name))
		}
		if got := fmt.Sprintf("%v %d workloads, from size %d", names, len(slices.DeleteFunc(opts.workloads, func(w workload) bool { return w.suite != fusion })), opts.shapeOf(stream).size); got != want {
			t.Errorf("%s: got %s, want %s", args, got, want)
		}
	}
}

func TestPeersGetTheSameGPU(t *testing.T) {
	for _, c := range []struct{ device, visible, want string }{
		{"cuda", "4,5", ""},
		{"cuda:all", "", ""},
		{"cuda:1", "", "CUDA_VISIBLE_DEVICES=1"},
		{"cuda:1,0", "4,5", "CUDA_VISIBLE_DEVICES=5"},
	} {
		t.Setenv("CUDA_VISIBLE_DEVICES", c.visible)
		if got := strings.Join(sameGPUEnv(c.device), " "); got != c.want {
			t.Errorf("%s among %q: got %q, want %q", c.device, c.visible, got, c.want)
		}
	}
}
