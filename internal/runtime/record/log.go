package record

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"sync"
	"time"
)

// A Time counts nanoseconds from 1970.
type Time int64

var epoch = time.Now()

// Now reads the monotonic clock.
func Now() Time { return Time(epoch.UnixNano() + int64(time.Since(epoch))) }

// A log is the file of this process.
type log struct {
	lock sync.Mutex
	// file is nil after a failure to write.
	file             io.WriterAt
	end              int64
	subjects, events int64
	// accounts are shared by the devices of one name, so a program that opens many does not fill the file.
	accounts map[key]*account
	buffer   []byte
}

// An account is a subject's totals, and their place in the file.
type account struct {
	Totals
	number, at int64
}

var (
	logsLock sync.Mutex
	// logs are by folder, which a test may change.
	logs = map[string]*log{}
)

// IsOn reports whether devices that are opened now record their work.
func IsOn() bool { return os.Getenv(Variable) != "" }

func openLog() (*log, error) {
	logsLock.Lock()
	defer logsLock.Unlock()
	dir := os.Getenv(Variable)
	if logs[dir] != nil {
		return logs[dir], nil
	}
	var file *os.File
	err := os.MkdirAll(dir, 0o777)
	if err == nil {
		file, err = os.CreateTemp(dir, "*"+extension)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", Variable, err)
	}
	l := &log{file: writerOf(file), end: int64(len(heading)), accounts: map[key]*account{}}
	l.write([]byte(heading), 0)
	l.describe(0, 1)
	logs[dir] = l
	return l, nil
}

func (l *log) describe(rank, ranks int) {
	host, _ := os.Hostname()
	// Nothing in it lacks an encoding.
	text, _ := json.Marshal(Process{host, rank, ranks})
	l.add(processTag, text)
}

// write gives up after a failure, which must not change what the program computes.
func (l *log) write(data []byte, at int64) {
	if l.file == nil {
		return
	} else if _, err := l.file.WriteAt(data, at); err != nil {
		fmt.Fprintln(os.Stderr, "sinter: the profile ends here:", err)
		l.file = nil
	}
}

// add appends an entry and returns the place of its body. The head comes last, so a process that is killed leaves no half entry.
func (l *log) add(tag uint32, body []byte) int64 {
	at, n := l.end+entryHeadBytes, len(body)
	l.write(body, at)
	l.buffer = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(l.buffer[:0], tag), uint32(n))
	l.write(l.buffer, l.end)
	l.end = at + padded(n)
	return at
}

func padded(length int) int64 { return int64(length+alignment-1) &^ (alignment - 1) }

func (l *log) openAccount(s Subject) *account {
	// Nothing in it lacks an encoding.
	text, _ := json.Marshal(s)
	l.subjects++
	return &account{number: l.subjects - 1, at: l.add(subjectTag, append(make([]byte, totalsBytes), text...))}
}

func (l *log) words(words ...uint64) []byte {
	l.buffer = l.buffer[:0]
	for _, word := range words {
		l.buffer = binary.LittleEndian.AppendUint64(l.buffer, word)
	}
	return l.buffer
}

func (l *log) enter(w Work, start, end Time) {
	l.lock.Lock()
	defer l.lock.Unlock()
	a := l.accounts[w.key]
	if a == nil {
		a = l.openAccount(w.subject())
		l.accounts[w.key] = a
	}
	if a.Count++; w.Tiled {
		a.Tiled++
	}
	a.Nanoseconds, a.Bytes, a.Flops, a.Footprint = a.Nanoseconds+int64(end-start), a.Bytes+w.bytes, a.Flops+w.flops, a.Footprint+w.footprint*w.bytes
	bits := math.Float64bits
	l.write(l.words(uint64(a.Count), uint64(a.Tiled), uint64(a.Nanoseconds), bits(a.Bytes), bits(a.Flops), bits(a.Footprint)), a.at)
	if l.events < MaxEvents {
		l.events++
		l.add(eventTag, l.words(uint64(a.number), uint64(start), uint64(end), bits(w.bytes)))
	}
}
