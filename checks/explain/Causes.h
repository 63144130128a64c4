//===- Causes.h - Which pool a finding is about, and why --------*- C++ -*-===//

#ifndef POOLTIDY_EXPLAIN_CAUSES_H
#define POOLTIDY_EXPLAIN_CAUSES_H

#include "explain/Narrator.h"

namespace pooltidy {

/// Fills in the Pool of \p Found, and its Causes from the notes so far. \p By
/// is the thread or task that waits at \p Site.
void addCauses(Finding &Found, const Narrator &Tell, const Cell &Pool,
               const Context *Made, const Activation &By, const Context *Site);

} // namespace pooltidy

#endif // POOLTIDY_EXPLAIN_CAUSES_H
