package memory

import "golang.org/x/sys/unix"

const hugePage = 2 << 20

// adviseHugePages asks for huge pages behind the whole ones that b covers, which saves TLB misses and page faults.
func adviseHugePages(b *Buffer) {
	bytes := b.Bytes()
	skip := int(-uintptr(b.Base()) % hugePage)
	if whole := (len(bytes) - skip) / hugePage * hugePage; whole > 0 {
		// It is only advice: a kernel without huge pages refuses it.
		_ = unix.Madvise(bytes[skip:skip+whole], unix.MADV_HUGEPAGE)
	}
}
