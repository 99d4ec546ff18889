package gpu

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"os"
	"path/filepath"
)

// CacheVariable names the environment variable that moves the folder of compiled kernels, or is "off".
const CacheVariable = "SINTER_KERNEL_CACHE"

// A diskCache is a folder of compiled kernels, or "" for none. Whatever goes wrong with it is a miss.
// Each file ends in a checksum of its key and content, because a driver may crash on a damaged binary.
type diskCache string

func openDiskCache() diskCache {
	if dir := os.Getenv(CacheVariable); dir == "off" {
		return ""
	} else if dir != "" {
		return diskCache(dir)
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return diskCache(filepath.Join(dir, "sinter", "kernels"))
}

func checksum(key string, binary []byte) []byte {
	sum := sha256.Sum256(append([]byte(key), binary...))
	return sum[:]
}

func (c diskCache) get(key string) []byte {
	if c == "" {
		return nil
	}
	content, err := os.ReadFile(filepath.Join(string(c), key))
	end := len(content) - sha256.Size
	if err != nil || end <= 0 || !bytes.Equal(content[end:], checksum(key, content[:end])) {
		return nil
	}
	return content[:end]
}

func (c diskCache) put(key string, binary []byte) {
	if c == "" || len(binary) == 0 || os.MkdirAll(string(c), 0o777) != nil {
		return
	}
	file, err := os.CreateTemp(string(c), "new")
	if err != nil {
		return
	}
	_, err = file.Write(append(binary[:len(binary):len(binary)], checksum(key, binary)...))
	if errors.Join(err, file.Close()) != nil || os.Rename(file.Name(), filepath.Join(string(c), key)) != nil {
		_ = os.Remove(file.Name())
	}
}
