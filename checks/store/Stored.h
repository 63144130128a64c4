//===- Stored.h - Facts and reports in files --------------------*- C++ -*-===//
//
// A stored file is whole or absent: it is written under another name and moved
// into place, and one that is damaged or of another version reads as absent.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_STORE_STORED_H
#define POOLTIDY_STORE_STORED_H

#include "Report.h"
#include "facts/Facts.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/xxhash.h"
#include <optional>

namespace pooltidy::store {

using Hash = uint64_t;

inline Hash hash(llvm::StringRef Bytes) { return llvm::xxh3_64bits(Bytes); }

/// Bytes, and what keeps them alive.
struct Blob {
  llvm::StringRef Bytes;
  std::shared_ptr<const void> Owner;

  static Blob own(std::string Bytes);
};

/// The bytes before a file's archive: a mark, a version and a checksum.
constexpr size_t HeaderSize = 24;

/// Makes the folder too, if need be.
llvm::Error writeFile(llvm::StringRef Path, Hash Version,
                      llvm::StringRef Bytes);
std::optional<Blob> readFile(llvm::StringRef Path, Hash Version);

std::string encodeUnit(const facts::Unit &Facts);
/// Nothing, unless the facts are valid. The tables point into \p Stored.
std::optional<facts::Unit> decodeUnit(const Blob &Stored);

std::string encodeReport(const Report &Result);
std::optional<Report> decodeReport(llvm::StringRef Bytes);

} // namespace pooltidy::store

#endif // POOLTIDY_STORE_STORED_H
