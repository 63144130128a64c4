//===- Text.h - Findings in Clang's format ----------------------*- C++ -*-===//

#ifndef POOLTIDY_DRIVER_OUTPUT_TEXT_H
#define POOLTIDY_DRIVER_OUTPUT_TEXT_H

#include "Sources.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

namespace pooltidy {

void printText(llvm::ArrayRef<Finding> Findings, Sources &Code,
               llvm::raw_ostream &OS);

/// "file:line:column"
std::string spell(const Position &Where);

/// "1 file", "2 files"
std::string counted(size_t Count, llvm::StringRef Noun);

} // namespace pooltidy

#endif // POOLTIDY_DRIVER_OUTPUT_TEXT_H
