//===- Throwers.h - What an exception may come out of -----------*- C++ -*-===//

#ifndef POOLTIDY_SURVEY_THROWERS_H
#define POOLTIDY_SURVEY_THROWERS_H

#include "survey/CallGraph.h"

namespace pooltidy {

/// The functions that throw, or call a thrower or missing code, outside a try
/// block. A handler is taken to catch what its block throws.
CallGraph::Set findThrowers(const CallGraph &Calls);

} // namespace pooltidy

#endif // POOLTIDY_SURVEY_THROWERS_H
