package cuda

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/dynlib"
)

// NVRTC_SUCCESS and the functions keep their names from nvrtc.h, against which a test checks them.
const NVRTC_SUCCESS = 0

// An nvrtc holds the functions of one NVRTC library. None is newer than version 11.2.
type nvrtc struct {
	nvrtcVersion              dynlib.Func
	nvrtcGetErrorString       dynlib.Func
	nvrtcGetNumSupportedArchs dynlib.Func
	nvrtcGetSupportedArchs    dynlib.Func
	nvrtcCreateProgram        dynlib.Func
	nvrtcCompileProgram       dynlib.Func
	nvrtcDestroyProgram       dynlib.Func
	nvrtcGetProgramLogSize    dynlib.Func
	nvrtcGetProgramLog        dynlib.Func
	nvrtcGetCUBINSize         dynlib.Func
	nvrtcGetCUBIN             dynlib.Func
	nvrtcGetPTXSize           dynlib.Func
	nvrtcGetPTX               dynlib.Func

	version version
}

const nvrtcVariable = "SINTER_NVRTC_LIBRARY"

// An nvrtcSearch says where NVRTC may be, best first, and what to do if it is not there.
type nvrtcSearch struct {
	candidates []string
	advice     string
}

// nvrtcReleases holds the library's name in each major version, newest first.
var nvrtcReleases = []struct {
	major  int32
	soname string
}{{13, "libnvrtc.so.13"}, {12, "libnvrtc.so.12"}, {11, "libnvrtc.so.11.2"}}

// searchForNVRTC reads the environment. It prefers the newest NVRTC that is no newer than the given major version.
func searchForNVRTC(major int32) nvrtcSearch {
	if path := os.Getenv(nvrtcVariable); path != "" {
		return nvrtcSearch{[]string{path}, "correct or unset " + nvrtcVariable}
	}
	var supported, tooNew []string
	for _, release := range nvrtcReleases {
		if release.major <= major {
			supported = append(supported, release.soname)
		} else {
			tooNew = append(tooNew, release.soname)
		}
	}
	search := nvrtcSearch{advice: "install it (cuda-nvrtc, from NVIDIA or conda-forge), and set CUDA_HOME to its toolkit or " +
		nvrtcVariable + " to its path"}
	for _, name := range slices.Concat(supported, tooNew, []string{"libnvrtc.so"}) {
		search.candidates = append(search.candidates, name)
		for _, root := range []string{os.Getenv("CUDA_HOME"), os.Getenv("CUDA_PATH"), os.Getenv("CONDA_PREFIX"), "/usr/local/cuda"} {
			if root != "" {
				search.candidates = append(search.candidates, filepath.Join(root, "lib64", name), filepath.Join(root, "lib", name))
			}
		}
	}
	return search
}

func loadNVRTC(search nvrtcSearch) (*nvrtc, error) {
	library, err := dynlib.Open(search.candidates...)
	if errors.Is(err, dynlib.ErrUnsupported) {
		return nil, err
	}
	if err != nil {
		return nil, fmt.Errorf("no NVRTC, which compiles CUDA kernels (%w): %s", err, search.advice)
	}
	n := &nvrtc{
		nvrtcVersion:              library.Func("nvrtcVersion"),
		nvrtcGetErrorString:       library.Func("nvrtcGetErrorString"),
		nvrtcGetNumSupportedArchs: library.Func("nvrtcGetNumSupportedArchs"),
		nvrtcGetSupportedArchs:    library.Func("nvrtcGetSupportedArchs"),
		nvrtcCreateProgram:        library.Func("nvrtcCreateProgram"),
		nvrtcCompileProgram:       library.Func("nvrtcCompileProgram"),
		nvrtcDestroyProgram:       library.Func("nvrtcDestroyProgram"),
		nvrtcGetProgramLogSize:    library.Func("nvrtcGetProgramLogSize"),
		nvrtcGetProgramLog:        library.Func("nvrtcGetProgramLog"),
		nvrtcGetCUBINSize:         library.Func("nvrtcGetCUBINSize"),
		nvrtcGetCUBIN:             library.Func("nvrtcGetCUBIN"),
		nvrtcGetPTXSize:           library.Func("nvrtcGetPTXSize"),
		nvrtcGetPTX:               library.Func("nvrtcGetPTX"),
	}
	if err := library.Missing(); err != nil {
		return nil, fmt.Errorf("no NVRTC 11.2 or later (%w): %s", err, search.advice)
	}
	if err := n.call(n.nvrtcVersion, uintptr(unsafe.Pointer(&n.version.major)), uintptr(unsafe.Pointer(&n.version.minor))); err != nil {
		return nil, err
	}
	if filepath.Base(library.Name) != library.Name {
		loadBuiltins(library.Name, n.version)
	}
	return n, nil
}

// loadBuiltins loads the library that lies beside NVRTC and that NVRTC later opens by name alone.
// The loader then knows that name, even if the folder is not on its path.
func loadBuiltins(nvrtcPath string, v version) {
	name := "libnvrtc-builtins.so." + v.String()
	candidates := []string{filepath.Dir(nvrtcPath) + "/" + name}
	if target, err := filepath.EvalSymlinks(nvrtcPath); err == nil {
		candidates = append(candidates, filepath.Dir(target)+"/"+name)
	}
	// If this fails, NVRTC either finds the library itself or says in its log that it cannot.
	_, _ = dynlib.Open(candidates...)
}

//go:uintptrescapes
func (n *nvrtc) call(f dynlib.Func, args ...uintptr) error {
	if result := int32(f.Call(args...)); result != NVRTC_SUCCESS {
		return fmt.Errorf("%s: %s", f.Name, dynlib.TextAt(n.nvrtcGetErrorString.Call(uintptr(result))))
	}
	return nil
}
