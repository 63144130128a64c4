//===- ThreadLocals.h - Thread-locals that can hold task data ---*- C++ -*-===//
//
// Most thread-locals that logging and memory allocation use are plainly the
// thread's own: an identity that is looked up once, a cache with a key, or a
// buffer that is filled before it is read. Following them would cost much.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_SURVEY_THREADLOCALS_H
#define POOLTIDY_SURVEY_THREADLOCALS_H

#include "survey/Effects.h"

namespace pooltidy {

/// The thread-locals that are not plainly so.
llvm::SetVector<const Global *> findTaskState(const CallGraph &Calls,
                                              const Effects &Writes);

} // namespace pooltidy

#endif // POOLTIDY_SURVEY_THREADLOCALS_H
