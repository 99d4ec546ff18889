// How a kernel's source travels from the NVRTC shim to the test driver.
//
// Annotated PTX is the real PTX, the source as comments, and a checksum of the whole image.
// An annotated cubin is the real cubin followed by the annotated PTX.
#pragma once

#include <elf.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace attachment {

constexpr std::string_view source_line = "\n//| ";
constexpr std::string_view checksum_line = "\n// test driver checksum ";

// A spare byte of the ELF header marks an annotated cubin, as nothing else says that it is safe
// to read past the ELF's end.
constexpr int mark_offset = EI_NIDENT - 1;
constexpr char mark = 'S';

inline std::string checksum(std::string_view bytes) {
  return std::to_string(std::hash<std::string_view>{}(bytes));
}

inline size_t elf_size(const void *image) {
  Elf64_Ehdr header;
  memcpy(&header, image, sizeof header);
  return std::max(header.e_shoff + size_t{header.e_shnum} * header.e_shentsize,
                  header.e_phoff + size_t{header.e_phnum} * header.e_phentsize);
}

// The result ends with a zero byte. The cubin may be empty.
inline std::string annotate(std::string cubin, std::string_view ptx, std::string_view source) {
  std::string image = std::move(cubin);
  if (!image.empty()) {
    image.resize(elf_size(image.data()));
    image[mark_offset] = mark;
  }
  image.append(ptx).append(source_line);
  for (char c : source) {
    if (c == '\n') {
      image += source_line;
    } else if (c & 0x80) {
      // PTX is ASCII. This spelling suits both comments and identifiers.
      image += '_' + std::to_string(c & 0xff);
    } else {
      image += c;
    }
  }
  std::string sum = checksum(image);
  return image.append(checksum_line).append(sum) + '\n' + '\0';
}

inline bool intact(std::string_view image) {
  size_t end = image.rfind(checksum_line);
  return end != image.npos &&
         image.substr(end + checksum_line.size()) == checksum(image.substr(0, end)) + '\n';
}

inline std::string source_of(std::string_view ptx) {
  std::string source;
  for (size_t at = ptx.find(source_line); at != ptx.npos; at = ptx.find(source_line, at)) {
    at += source_line.size();
    source.append(ptx.substr(at, ptx.find('\n', at) - at)) += '\n';
  }
  return source;
}

}  // namespace attachment
