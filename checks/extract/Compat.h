//===- Compat.h - Differences between Clang's versions ----------*- C++ -*-===//
//
// The one place in the extractor that asks which Clang this is.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_EXTRACT_COMPAT_H
#define POOLTIDY_EXTRACT_COMPAT_H

#include "clang/AST/ASTContext.h"
#include "clang/Basic/Version.h"

namespace pooltidy::extraction {

inline clang::QualType typeOf(const clang::TagDecl *Tag) {
#if CLANG_VERSION_MAJOR >= 22
  return Tag->getASTContext().getCanonicalTagType(Tag);
#else
  return Tag->getASTContext().getTagDeclType(Tag);
#endif
}

} // namespace pooltidy::extraction

#endif // POOLTIDY_EXTRACT_COMPAT_H
