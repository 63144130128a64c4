//===- Manual.h - The checks' pages -----------------------------*- C++ -*-===//
//
// The files of docs/checks are compiled in, since small images delete manuals.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_DRIVER_MANUAL_H
#define POOLTIDY_DRIVER_MANUAL_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>

namespace pooltidy {

/// Each in Markdown.
llvm::ArrayRef<llvm::StringRef> manualPages();

/// The name of the check that \p Page describes.
llvm::StringRef subject(llvm::StringRef Page);

/// Empty if \p Check has none.
llvm::StringRef manualPage(llvm::StringRef Check);

/// What stands between the title of \p Page and its first section.
llvm::StringRef introduction(llvm::StringRef Page);

/// Keeps only the words of links to other pages, which lead nowhere elsewhere.
std::string withoutLinks(llvm::StringRef Page);

} // namespace pooltidy

#endif // POOLTIDY_DRIVER_MANUAL_H
