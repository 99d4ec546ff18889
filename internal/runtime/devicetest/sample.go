package devicetest

import (
	"hash/crc32"
	"os"
)

// SampleVariable names the environment variable that holds the seed of a sample. Without it, everything is tested on every device.
const SampleVariable = "SINTER_TEST_SAMPLE"

// IsSample reports whether this run leaves out some of what is slow.
func IsSample() bool { return os.Getenv(SampleVariable) != "" && os.Getenv(OnlyVariable) == "" }

// Takes reports whether a device is to run some subject. In a sample that goes to only one of opencl and cuda,
// which spend most of their time compiling the same text. PoCL is the slower at it.
func Takes(device, subject string) bool {
	if !IsSample() || device != "opencl" && device != "cuda" {
		return true
	}
	toOpenCL := crc32.ChecksumIEEE([]byte(os.Getenv(SampleVariable)+subject))%3 == 0
	return toOpenCL == (device == "opencl")
}
