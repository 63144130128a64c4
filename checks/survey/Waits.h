//===- Waits.h - Where threads may wait, and for what -----------*- C++ -*-===//
//
// A wait is a loop that sleeps or spins, or a library call that is one inside.
// It is tied to the regions that its tests read.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_SURVEY_WAITS_H
#define POOLTIDY_SURVEY_WAITS_H

#include "survey/Effects.h"

namespace pooltidy {

/// One instruction of one function.
struct CodePoint {
  Function *In;
  const facts::Instruction *At;

  Position position() const { return In->Home->position(At->Loc); }
};

struct WaitSite : CodePoint {
  enum Kind : uint8_t {
    Blocks,
    Polls,
    Lasts, ///< A loop that works until it is told to stop, or for ever.
  };

  Kind What = Blocks;
  /// Each with where its object lies. None if it is a library's object that is
  /// waited on.
  llvm::SmallMapVector<Region, Base, 2> Awaited = {};
  /// The waiter goes on to change what it waited for, as in taking an item.
  bool Takes = false;
};

/// Whether the text of \p Loop has a way out, however unlikely.
bool hasWayOut(const facts::Instruction &Loop,
               llvm::ArrayRef<facts::Operand> Operands);

std::vector<WaitSite> findWaits(const CallGraph &Calls, const Effects &Writes,
                                const ModelledCalls &Models);

} // namespace pooltidy

#endif // POOLTIDY_SURVEY_WAITS_H
