// Package hub lets the programs of an ensemble share one accelerator.
//
// Each program is a process with a gpu.Engine of its own, whose driver passes every command down a pipe. The hub holds their launches
// until all the programs are waiting, and then runs those of one kernel as one launch.
package hub

import (
	"bufio"
	"encoding/binary"
	"io"
	"os"
)

// A verb is what a message asks for. A message has no answer unless its verb says so.
type verb uint64

const (
	// describe is answered with the device's gpu.Info, as JSON.
	describe verb = iota
	// allocate takes a size, and is answered with an address.
	allocate
	free
	// upload takes an address and the bytes, download and zero an address and a size, and move two addresses and a size.
	upload
	download
	zero
	move
	// compile takes a program, and is answered with the kernel's number and its most threads.
	compile
	// launch takes a kernel's number, the groups, the threads and the shared bytes, and then the arguments.
	launch
	// wait is answered, once all before it is done, with the bytes of the downloads since the last.
	wait
	// awaitMemory is answered with 1 if it is worth trying again.
	awaitMemory

	// The answers. The last has a text.
	done
	noMemory
	failed
)

type message struct {
	verb  verb
	words [4]uint64
	bytes []byte
}

const wordBytes, headerBytes = 8, 6 * wordBytes

// A Line is one end of the two pipes between a program and the hub.
type Line struct{ From, To *os.File }

// Close closes both pipes, which have nothing to flush.
func (l Line) Close() {
	_, _ = l.From.Close(), l.To.Close()
}

type connection struct {
	reader *bufio.Reader
	writer *bufio.Writer
}

func (l Line) connect() connection { return connection{bufio.NewReader(l.From), bufio.NewWriter(l.To)} }

// post may leave m in the buffer.
func (c connection) post(m message) error {
	header := binary.NativeEndian.AppendUint64(c.writer.AvailableBuffer(), uint64(m.verb))
	for _, word := range m.words {
		header = binary.NativeEndian.AppendUint64(header, word)
	}
	// A writer keeps its first error.
	_, _ = c.writer.Write(binary.NativeEndian.AppendUint64(header, uint64(len(m.bytes))))
	_, err := c.writer.Write(m.bytes)
	return err
}

func (c connection) send(m message) error {
	if err := c.post(m); err != nil {
		return err
	}
	return c.writer.Flush()
}

func (c connection) receive() (m message, err error) {
	var header [headerBytes]byte
	if _, err := io.ReadFull(c.reader, header[:]); err != nil {
		return m, err
	}
	word := func(i int) uint64 { return binary.NativeEndian.Uint64(header[i*wordBytes:]) }
	m = message{verb(word(0)), [4]uint64{word(1), word(2), word(3), word(4)}, make([]byte, word(5))}
	_, err = io.ReadFull(c.reader, m.bytes)
	return m, err
}
