//===- Rules.h - The checks -------------------------------------*- C++ -*-===//
//
// Each rule is a function from the evidence to findings, in a file of its own.
// Rules.def lists them.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_RULES_RULES_H
#define POOLTIDY_RULES_RULES_H

#include "explain/Evidence.h"

namespace pooltidy {

#define RULE(Function, ...) void Function(const Evidence &Known, Verdicts &Out);
#include "rules/Rules.def"

} // namespace pooltidy

#endif // POOLTIDY_RULES_RULES_H
