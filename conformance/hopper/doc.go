// Package hopper compiles every form of every kernel in this repository for sm_90, with the real NVRTC.
// The test driver meets only those that a test happens to launch.
package hopper
