package textfile

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"
)

// sniffLength covers every magic number that decode knows.
const sniffLength = 512

// foreignFormats are the files that get mistaken for a matrix. SuiteSparse's downloads are tar archives.
var foreignFormats = []struct {
	offset        int
	magic, advice string
}{
	{257, "ustar", "a tar archive; unpack it and name the file inside"},
	{0, "PK\x03\x04", "a zip archive; unpack it and name the file inside"},
	{0, "BZh", "compressed with bzip2; decompress it first"},
	{0, "\xfd7zXZ", "compressed with xz; decompress it first"},
	{0, "\x28\xb5\x2f\xfd", "compressed with zstd; decompress it first"},
	{0, "\x1f\x8b", "compressed with gzip twice; decompress it first"},
	{0, "MATLAB ", "a MATLAB file; export the matrix in Matrix Market format"},
	{0, "\xff\xfe\x00\x00", "UTF-32 text; save it as UTF-8"},
	{0, "\x00\x00\xfe\xff", "UTF-32 text; save it as UTF-8"},
	{0, "version https://git-lfs", "a Git LFS pointer; fetch the data with git lfs pull"},
}

// decode returns the file's text as UTF-8. It goes by content, because browsers decompress without renaming.
func decode(r io.Reader) (io.Reader, error) {
	r, head, err := sniff(r)
	if err != nil {
		return nil, err
	}
	if bytes.HasPrefix(head, []byte("\x1f\x8b")) {
		unzipped, err := gzip.NewReader(r)
		if err != nil {
			return nil, explainGzip(err)
		}
		if r, head, err = sniff(gzipReader{unzipped}); err != nil {
			return nil, err
		}
	}
	for _, f := range foreignFormats {
		if len(head) > f.offset && bytes.HasPrefix(head[f.offset:], []byte(f.magic)) {
			return nil, fmt.Errorf("the file is %s", f.advice)
		}
	}
	if order := utf16Order(head); order != nil {
		return &utf16Reader{source: bufio.NewReader(r), order: order}, nil
	}
	return r, nil
}

// sniff returns the first bytes of r, and a reader that starts with them.
func sniff(r io.Reader) (whole io.Reader, head []byte, err error) {
	head, err = io.ReadAll(io.LimitReader(r, sniffLength))
	return io.MultiReader(bytes.NewReader(head), r), head, err
}

// gzipReader words the decompressor's errors for users.
type gzipReader struct{ source *gzip.Reader }

func (g gzipReader) Read(p []byte) (int, error) {
	n, err := g.source.Read(p)
	switch {
	case err == nil:
		return n, nil
	case errors.Is(err, io.EOF), errors.Is(err, gzip.ErrHeader): // padding after a whole stream, which gunzip ignores too
		return n, io.EOF
	}
	return n, explainGzip(err)
}

func explainGzip(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the gzip data is truncated; copy or download the file again")
	}
	return fmt.Errorf("the gzip data is damaged: %w", err)
}

// utf16Order returns the byte order of UTF-16 text, with or without a byte-order mark, and nil for other text.
func utf16Order(head []byte) binary.ByteOrder {
	if len(head) < 2 {
		return nil
	}
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		if first := order.Uint16(head); first == byteOrderMark || 0 < first && first < utf8.RuneSelf {
			return order
		}
	}
	return nil
}

// utf16Reader converts UTF-16 to UTF-8. Surrogates can only be in comments, so it leaves them unpaired.
type utf16Reader struct {
	source  io.Reader
	order   binary.ByteOrder
	unit    [2]byte
	pending bytes.Buffer
}

func (u *utf16Reader) Read(p []byte) (int, error) {
	for u.pending.Len() < len(p) {
		_, err := io.ReadFull(u.source, u.unit[:])
		if errors.Is(err, io.EOF) {
			break
		}
		if errors.Is(err, io.ErrUnexpectedEOF) {
			return 0, errors.New("the file is truncated: its UTF-16 text ends in half a character")
		}
		if err != nil {
			return 0, err
		}
		u.pending.WriteRune(rune(u.order.Uint16(u.unit[:])))
	}
	return u.pending.Read(p)
}
