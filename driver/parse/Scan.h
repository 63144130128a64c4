//===- Scan.h - Reading sources without parsing them ------------*- C++ -*-===//

#ifndef POOLTIDY_DRIVER_PARSE_SCAN_H
#define POOLTIDY_DRIVER_PARSE_SCAN_H

#include "parse/Trace.h"
#include "llvm/ADT/DenseSet.h"

namespace pooltidy::parse {

/// Preprocesses, quickly. Nothing if there are errors.
std::optional<Trace> scan(Frontend &Clang);

/// Visits each name in \p Text, as a part of it.
void forEachName(llvm::StringRef Text,
                 llvm::function_ref<void(llvm::StringRef)> Visit);

/// The hashes of the names in a system header, which is a snapshot's \p Text.
const llvm::DenseSet<Hash> &namesIn(llvm::StringRef Text);

} // namespace pooltidy::parse

#endif // POOLTIDY_DRIVER_PARSE_SCAN_H
