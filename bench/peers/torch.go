package peers

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// torchProbe prints the version, or ends with one line that says what is missing.
const torchProbe = `
import sys
try:
    import torch
except ImportError as error:
    sys.exit(str(error))
if not torch.cuda.is_available():
    sys.exit("torch finds no CUDA device")
print("torch", torch.__version__)
`

func (t *Toolchain) setUpTorch(ctx context.Context) error {
	t.command, t.interpreted = wordsOf("PYTHON", "python3"), true
	// A pool of compiling processes starts more slowly than these few kernels compile, and would still be starting during the turns.
	t.env = []string{"TORCHINDUCTOR_COMPILE_THREADS=1"}
	version, err := t.run(ctx, "", "-c", torchProbe)
	if err != nil {
		return fmt.Errorf("no Python with torch and CUDA (set PYTHON): %w", err)
	}
	t.Version = strings.TrimSpace(version)
	return nil
}

// gatherScripts makes a folder that Python can run: a workload's script as its main module, beside the common ones.
func gatherScripts(program, script string) error {
	common, err := fs.Glob(sources, "src/common/*.py")
	if err != nil {
		return err
	}
	if err := os.Mkdir(program, 0o755); err != nil {
		return err
	}
	for _, source := range append(common, script) {
		name := path.Base(source)
		if source == script {
			name = "__main__.py"
		}
		text, err := sources.ReadFile(source)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(program, name), text, 0o644); err != nil {
			return err
		}
	}
	return nil
}
