//go:build unix

package record

import (
	"io"
	"os"
	"syscall"
)

// A mapped file takes small writes without a system call each.
type mapped struct {
	file   *os.File
	chunks [][]byte
}

// chunkBytes is a multiple of every page size.
const chunkBytes = 64 << 10

func writerOf(file *os.File) io.WriterAt {
	if m := (&mapped{file: file}); m.grow() == nil {
		return m
	}
	// Some of a cluster's file systems cannot be mapped.
	return file
}

// grow writes the chunk first, so that a full disk is an error here and not a signal later.
func (m *mapped) grow() error {
	at := int64(len(m.chunks)) * chunkBytes
	if _, err := m.file.WriteAt(make([]byte, chunkBytes), at); err != nil {
		return err
	}
	chunk, err := syscall.Mmap(int(m.file.Fd()), at, chunkBytes, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED)
	if err == nil {
		m.chunks = append(m.chunks, chunk)
	}
	return err
}

func (m *mapped) WriteAt(data []byte, at int64) (done int, err error) {
	for done < len(data) && err == nil {
		if next := at + int64(done); next/chunkBytes < int64(len(m.chunks)) {
			done += copy(m.chunks[next/chunkBytes][next%chunkBytes:], data[done:])
		} else {
			err = m.grow()
		}
	}
	return done, err
}
