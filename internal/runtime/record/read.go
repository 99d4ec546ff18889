package record

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A File is what one process has recorded.
type File struct {
	Process
	Accounts []Account
	Events   []Event
}

// An Account is a subject with its totals.
type Account struct {
	Subject
	Totals
}

// Read returns the files in a folder, by rank.
func Read(dir string) (files []*File, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		// macOS leaves hidden companions beside the files that it copies.
		if name := entry.Name(); filepath.Ext(name) == extension && !strings.HasPrefix(name, ".") {
			data, err := os.ReadFile(filepath.Join(dir, name))
			if err != nil {
				return nil, err
			}
			f, err := parse(data)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", filepath.Join(dir, name), err)
			}
			files = append(files, f)
		}
	}
	slices.SortStableFunc(files, func(a, b *File) int { return a.Rank - b.Rank })
	return files, nil
}

var errDamaged = errors.New("the profile is damaged or cut short")

func parse(data []byte) (*File, error) {
	data, ok := bytes.CutPrefix(data, []byte(heading))
	if !ok && bytes.HasPrefix(data, []byte(heading[:len(heading)-1])) {
		return nil, errors.New("the profile is from another version of Sinter")
	} else if !ok {
		return nil, errors.New("this is not a profile of Sinter's")
	}
	f := new(File)
	for len(data) > 0 {
		if len(data) < entryHeadBytes {
			return nil, errDamaged
		}
		tag, length := binary.LittleEndian.Uint32(data), binary.LittleEndian.Uint32(data[4:])
		if data = data[entryHeadBytes:]; tag == 0 {
			break
		} else if uint64(length) > uint64(len(data)) || f.add(tag, data[:length]) != nil {
			return nil, errDamaged
		}
		data = data[min(padded(int(length)), int64(len(data))):]
	}
	if f.Ranks == 0 {
		return nil, errDamaged
	}
	return f, nil
}

func (f *File) add(tag uint32, body []byte) error {
	switch tag {
	case processTag:
		return json.Unmarshal(body, &f.Process)
	case subjectTag:
		var a Account
		if _, err := binary.Decode(body, binary.LittleEndian, &a.Totals); err != nil {
			return err
		}
		err := json.Unmarshal(body[totalsBytes:], &a.Subject)
		f.Accounts = append(f.Accounts, a)
		return err
	case eventTag:
		var e Event
		if _, err := binary.Decode(body, binary.LittleEndian, &e); err == nil && e.Subject >= 0 && e.Subject < int64(len(f.Accounts)) && e.Start <= e.End {
			f.Events = append(f.Events, e)
			return nil
		}
	}
	return errDamaged
}
