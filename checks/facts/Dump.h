//===- Dump.h - Facts as text -----------------------------------*- C++ -*-===//
//
// A listing for people and for tests.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_FACTS_DUMP_H
#define POOLTIDY_FACTS_DUMP_H

#include "facts/Facts.h"
#include "llvm/Support/raw_ostream.h"

namespace pooltidy::facts {

/// Lists every table of \p Facts, with names in place of indices.
void dump(const Unit &Facts, llvm::raw_ostream &Out);

} // namespace pooltidy::facts

#endif // POOLTIDY_FACTS_DUMP_H
