//go:build sinter_release

package rt

// Release is set by the build tag sinter_release. Generated code then does not mention the embedded
// sources, and the linker leaves them out.
const Release = true
