//go:build linux && (amd64 || arm64) && !sinter_nodrivers

package drivertest

import (
	"encoding/binary"
	"fmt"
	"testing"

	"github.com/sinter-go/sinter/internal/runtime/gpu"
)

// A device is an open driver whose helpers fail the test on any error.
type device struct {
	gpu.Driver
	t       *testing.T
	prelude string
}

func (s Subject) open(t *testing.T) device {
	t.Helper()
	driver, err := s.Open()
	if err != nil {
		t.Fatal(err)
	}
	return device{driver, t, s.Prelude}
}

// enter opens a driver, and stays between its Enter and Leave for the rest of the test.
func (s Subject) enter(t *testing.T) device {
	t.Helper()
	d := s.open(t)
	t.Cleanup(func() { d.must(d.Close()) })
	d.must(d.Enter())
	t.Cleanup(d.Leave)
	return d
}

func (d device) must(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

func (d device) allocate(size int) gpu.Address {
	d.t.Helper()
	at, err := d.Allocate(uint64(size))
	d.must(err)
	return at
}

func (d device) write(to gpu.Address, data []byte) {
	d.t.Helper()
	d.must(d.Upload(to, d.Staging()[:copy(d.Staging(), data)]))
	d.must(d.Wait())
}

// read returns a part of the staging memory, which the next transfer overwrites.
func (d device) read(from gpu.Address, size int) []byte {
	d.t.Helper()
	data := d.Staging()[:size]
	clear(data)
	d.must(d.Download(data, from))
	d.must(d.Wait())
	return data
}

func (d device) readWords(from gpu.Address, n int) []uint64 {
	d.t.Helper()
	words := make([]uint64, n)
	_, err := binary.Decode(d.read(from, 8*n), binary.LittleEndian, words)
	d.must(err)
	return words
}

// Source returns a kernel whose body sees the given number of words as words.w.
func Source(prelude string, words int, body string) string {
	return fmt.Sprintf("typedef struct { unsigned long w[%d]; } Words;\n%s\nKERNEL\n%s\n}\n", words, prelude, body)
}

func (d device) compile(words int, body string) gpu.Kernel {
	d.t.Helper()
	k, _, err := d.Compile(Source(d.prelude, words, body))
	d.must(err)
	return k
}

// pattern returns bytes that are never zero, and whose period divides no power of two.
func pattern(size int) []byte {
	data := make([]byte, size)
	for i := range data {
		data[i] = byte(1 + i%251)
	}
	return data
}
