//===- Declared.h - Reading annotations -------------------------*- C++ -*-===//
//
// What the rules that judge annotations have in common.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_RULES_DECLARED_H
#define POOLTIDY_RULES_DECLARED_H

#include "solution/Solution.h"

namespace pooltidy {

using Numbers = llvm::SmallVector<int64_t, 3>;

/// The arguments of \p Given; none unless they are what its macro takes.
std::optional<Numbers> numbersOf(const Declaration &Given);

/// What is wrong with the arguments of \p Given; empty if nothing is.
std::string mistakeIn(const Declaration &Given);

/// The arguments of the annotation \p Name on \p Subject.
std::optional<Numbers> declaredNumbers(const AnnotationTable &All,
                                       Declarable Subject,
                                       llvm::StringRef Name);

bool isOnVariable(const Declaration &Given);

/// The name of the variable or field that \p Given stands before.
llvm::StringRef subjectName(const Declaration &Given);

/// "POOLTIDY_THREADS"
std::string macroName(const Declaration &Given);

} // namespace pooltidy

#endif // POOLTIDY_RULES_DECLARED_H
