//go:build !sinter_release

package rt

// Release is set by the build tag sinter_release.
const Release = false
