//go:build !unix

package record

import (
	"io"
	"os"
)

func writerOf(file *os.File) io.WriterAt { return file }
