//===- Validate.h - Whether a unit keeps its promises -----------*- C++ -*-===//
//
// Later stages index a unit's tables unchecked, so facts that come from outside
// the process pass through here first.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_FACTS_VALIDATE_H
#define POOLTIDY_FACTS_VALIDATE_H

#include "facts/Facts.h"

namespace pooltidy::facts {

/// Whether every index is in range, every instruction has the operands and
/// children that Facts.h gives it, and no type contains itself.
bool isValid(const Unit &Facts);

} // namespace pooltidy::facts

#endif // POOLTIDY_FACTS_VALIDATE_H
