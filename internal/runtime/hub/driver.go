package hub

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/sinter-go/sinter/internal/runtime/gpu"
	"github.com/sinter-go/sinter/internal/runtime/memory"
)

// A driver is a program's side of the hub.
type driver struct {
	connection
	line    Line
	info    gpu.Info
	staging *memory.Buffer
	// Nothing watches stops: an ensemble is cancelled by ending its programs.
	stops [gpu.StopWords]uint32
	// expected are the downloads since the last wait, and launched is set if there has been a launch.
	expected [][]byte
	launched bool
}

// Join returns the driver of the device at the other end of a line.
func Join(line Line) (gpu.SharedDriver, error) {
	d := &driver{connection: line.connect(), line: line, staging: memory.Reserve(gpu.StagingBytes)}
	answer, err := d.ask(message{verb: describe})
	if err == nil {
		err = json.Unmarshal(answer.bytes, &d.info)
	}
	return d, err
}

func (d *driver) ask(m message) (answer message, err error) {
	if err = d.send(m); err == nil {
		answer, err = d.receive()
	}
	switch {
	case err != nil:
		return answer, fmt.Errorf("the ensemble has gone: %w", err)
	case answer.verb == noMemory:
		return answer, fmt.Errorf("%w: %d more bytes are needed", gpu.ErrNoMemory, m.words[0])
	case answer.verb == failed:
		return answer, errors.New(string(answer.bytes))
	}
	return answer, nil
}

func (d *driver) Info() gpu.Info  { return d.info }
func (d *driver) Enter() error    { return nil }
func (d *driver) Leave()          {}
func (d *driver) Staging() []byte { return d.staging.Bytes()[:gpu.StagingBytes] }
func (d *driver) Stops() []uint32 { return d.stops[:] }
func (d *driver) Fence(int) error { return nil }

func (d *driver) Close() error {
	d.line.Close()
	return nil
}

func (d *driver) Allocate(size uint64) (gpu.Address, error) {
	answer, err := d.ask(message{verb: allocate, words: [4]uint64{size}})
	return gpu.Address(answer.words[0]), err
}

func (d *driver) Free(at gpu.Address) error {
	return d.post(message{verb: free, words: [4]uint64{uint64(at)}})
}

func (d *driver) AwaitMemory() bool {
	answer, err := d.ask(message{verb: awaitMemory})
	return err == nil && answer.words[0] == 1
}

func (d *driver) Upload(to gpu.Address, from []byte) error {
	return d.post(message{upload, [4]uint64{uint64(to)}, from})
}

func (d *driver) Download(to []byte, from gpu.Address) error {
	d.expected = append(d.expected, to)
	return d.post(message{verb: download, words: [4]uint64{uint64(from), uint64(len(to))}})
}

func (d *driver) Copy(to, from gpu.Address, size uint64) error {
	return d.post(message{verb: move, words: [4]uint64{uint64(to), uint64(from), size}})
}

func (d *driver) Zero(at gpu.Address, size uint64) error {
	return d.post(message{verb: zero, words: [4]uint64{uint64(at), size}})
}

// Await need not wait for uploads, which have been copied. It does after a launch, or the hub would have to hold any number of them.
func (d *driver) Await(int) error {
	if len(d.expected) == 0 && !d.launched {
		return nil
	}
	return d.Wait()
}

func (d *driver) Wait() error {
	answer, err := d.ask(message{verb: wait})
	for _, to := range d.expected {
		if err == nil {
			answer.bytes = answer.bytes[copy(to, answer.bytes):]
		}
	}
	d.expected, d.launched = d.expected[:0], false
	return err
}

// Compile leaves the caching to the hub.
func (d *driver) Compile(source string) (gpu.Kernel, []byte, error) {
	answer, err := d.ask(message{verb: compile, bytes: []byte(source)})
	return &kernel{d, answer.words[0], int(answer.words[1])}, nil, err
}

func (d *driver) Load([]byte) (gpu.Kernel, error) { return nil, errors.ErrUnsupported }

type kernel struct {
	driver     *driver
	number     uint64
	maxThreads int
}

func (k *kernel) MaxThreads() int { return k.maxThreads }

func (k *kernel) Launch(groups, threads, sharedBytes int, words []uint64) error {
	m := message{verb: launch, words: [4]uint64{k.number, uint64(groups), uint64(threads), uint64(sharedBytes)}}
	for _, word := range words {
		m.bytes = binary.NativeEndian.AppendUint64(m.bytes, word)
	}
	k.driver.launched = true
	return k.driver.post(m)
}
