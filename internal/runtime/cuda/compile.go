package cuda

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"unsafe"

	"github.com/sinter-go/sinter/internal/runtime/dynlib"
)

// compilerOptions make arithmetic round as Go's does.
var compilerOptions = []string{"--std=c++17", "--fmad=false", "--prec-div=true", "--prec-sqrt=true", "--ftz=false", "--disable-warnings"}

// Compile needs NVRTC but no driver. An architecture such as "sm_90" gives a cubin, and a log that
// reports registers and spills. One such as "compute_75" gives PTX text, with no NUL at its end.
func Compile(source, architecture string) (binary []byte, log string, err error) {
	n, err := loadNVRTC(searchForNVRTC(math.MaxInt32))
	if err != nil {
		return nil, "", err
	}
	if isVirtual(architecture) {
		return n.compile(source, architecture)
	}
	options := []string{"--ptxas-options=--verbose"}
	if v := n.version; v.major > 12 || v.major == 12 && v.minor >= 9 {
		// Where there is a driver these versions cache cubins, and a cached one comes with no report.
		options = append(options, "--no-cache")
	}
	return n.compile(source, architecture, options...)
}

func isVirtual(architecture string) bool { return strings.HasPrefix(architecture, "compute_") }

// architectureFor picks the device's own architecture, or else the nearest one whose PTX it can run.
func (n *nvrtc) architectureFor(capability int) (string, error) {
	var count int32
	if err := n.call(n.nvrtcGetNumSupportedArchs, uintptr(unsafe.Pointer(&count))); err != nil {
		return "", err
	}
	supported := make([]int32, count)
	if err := n.call(n.nvrtcGetSupportedArchs, uintptr(unsafe.Pointer(unsafe.SliceData(supported)))); err != nil {
		return "", err
	}
	usable := slices.DeleteFunc(supported, func(a int32) bool { return int(a) > capability })
	if len(usable) == 0 {
		return "", fmt.Errorf("NVRTC %s no longer compiles for sm_%d: install an older one, and set %s to its path", n.version, capability, nvrtcVariable)
	}
	if nearest := int(slices.Max(usable)); nearest < capability {
		return fmt.Sprintf("compute_%d", nearest), nil
	}
	return fmt.Sprintf("sm_%d", capability), nil
}

func (n *nvrtc) compile(source, architecture string, extraOptions ...string) (binary []byte, log string, err error) {
	defer dynlib.GuardSignals()()
	var program uintptr
	err = n.call(n.nvrtcCreateProgram, uintptr(unsafe.Pointer(&program)),
		uintptr(unsafe.Pointer(dynlib.CString(source))), uintptr(unsafe.Pointer(dynlib.CString("kernel.cu"))), 0, 0, 0)
	if err != nil {
		return nil, "", err
	}
	// Destroying fails only for a program that is not one.
	defer func() { _ = n.call(n.nvrtcDestroyProgram, uintptr(unsafe.Pointer(&program))) }()

	var options []*byte
	for _, option := range slices.Concat([]string{"--gpu-architecture=" + architecture}, compilerOptions, extraOptions) {
		options = append(options, dynlib.CString(option))
	}
	err = n.call(n.nvrtcCompileProgram, program, uintptr(len(options)), uintptr(unsafe.Pointer(&options[0])))
	logBytes, logErr := n.output(program, n.nvrtcGetProgramLogSize, n.nvrtcGetProgramLog)
	log = strings.TrimSpace(dynlib.Text(logBytes))
	switch {
	case err != nil:
		return nil, log, fmt.Errorf("%w\n%s", err, log)
	case logErr != nil:
		return nil, "", logErr
	case isVirtual(architecture):
		binary, err = n.output(program, n.nvrtcGetPTXSize, n.nvrtcGetPTX)
		return bytes.TrimRight(binary, "\x00"), log, err
	}
	binary, err = n.output(program, n.nvrtcGetCUBINSize, n.nvrtcGetCUBIN)
	return binary, log, err
}

// output fetches one of a program's products through its pair of functions.
func (n *nvrtc) output(program uintptr, getSize, get dynlib.Func) ([]byte, error) {
	var size uintptr
	if err := n.call(getSize, program, uintptr(unsafe.Pointer(&size))); err != nil || size == 0 {
		return nil, err
	}
	product := make([]byte, size)
	if err := n.call(get, program, uintptr(unsafe.Pointer(&product[0]))); err != nil {
		return nil, err
	}
	return product, nil
}
