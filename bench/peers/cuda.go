package peers

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
)

func (t *Toolchain) setUpCUDA(ctx context.Context) error {
	t.command = slices.Concat(wordsOf("NVCC", "nvcc"), wordsOf("NVCCFLAGS", "-O3 -arch=native"), []string{"-std=c++17", "--extended-lambda"})
	dump, err := t.run(ctx, "", "-E", "-Xcompiler", "-dM", "-x", "cu", os.DevNull)
	if err != nil {
		return fmt.Errorf("no working nvcc (set NVCC or NVCCFLAGS): %w", err)
	}
	t.macros = parseMacros(dump)
	t.Version = fmt.Sprintf("nvcc %s.%s for sm_%s",
		t.macros["__CUDACC_VER_MAJOR__"], t.macros["__CUDACC_VER_MINOR__"], strings.TrimSuffix(t.macros["__CUDA_ARCH__"], "0"))
	return nil
}

func (t *Toolchain) setUpDynamicParallelism(ctx context.Context) error {
	t.link = []string{"-rdc=true", "-lcudadevrt"}
	return t.setUpCUDA(ctx)
}
