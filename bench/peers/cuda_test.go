package peers

import (
	"io/fs"
	"path"
	"strings"
	"testing"

	"github.com/sinter-go/sinter/internal/runtime/testenv"
)

func TestCUDAPeersCompileAndLink(t *testing.T) {
	t.Setenv("NVCCFLAGS", "-arch=sm_90 -Werror all-warnings -Xptxas -warn-spills")
	for _, peer := range []*Peer{CUDA, FusedCUDA, Dynamic} {
		toolchain, err := peer.Find(t.Context())
		if err != nil {
			testenv.Missing(t, err.Error())
		}
		if !strings.HasSuffix(toolchain.Version, "for sm_90") {
			t.Errorf("the version is %q", toolchain.Version)
		}
		files, err := fs.Glob(sources, "src/*/"+peer.source)
		if len(files) == 0 {
			t.Fatalf("no %s: %v", peer.source, err)
		}
		for _, file := range files {
			t.Run(file, func(t *testing.T) {
				t.Parallel()
				if _, err := toolchain.Build(t.Context(), path.Base(path.Dir(file)), t.TempDir()); err != nil {
					t.Error(err)
				}
			})
		}
	}
}
