//===- Interference.h - What threads see of each other ----------*- C++ -*-===//

#ifndef POOLTIDY_THREADS_INTERFERENCE_H
#define POOLTIDY_THREADS_INTERFERENCE_H

#include "threads/Watcher.h"

namespace pooltidy {

class Interference final : public Watcher<> {
public:
  using Watcher::Watcher;

  void reads(Cell &Place, Value &Own) override;
  void wrote(Cell &Place, Value Given, Term Step, Term Gate) override;
  void inserted(Cell &Elements, Cell &Added) override;
  void assumes(Term Fact) override;

  bool isWorkersOwn(const Cell &Place) const;
  bool isAboutToAwait(const Cell &Flag) const;
  /// What others may write to \p Place while this activation runs.
  Traffic::View othersWrites(Cell &Place);

  /// Objects made since then are known to this thread alone.
  uint32_t LastShared = 0;

private:
  void publish(Cell &Place, Value Stored, Term Step);
  bool mayObserve(const Write &Other, const Cell &Place) const;
  bool isOnOtherPath(const Activation &Writer, const Cell &Place) const;
  Term withOthersItems(Cell &Elements, Term Own, Term Added);
  Term ownPoolIn(Cell &Place, Term Own);
  Value remainingOwners(Cell &Count, Value Own);

  /// Each read asks about the same few branches again.
  mutable ExclusivePaths Exclusive;
};

} // namespace pooltidy

#endif // POOLTIDY_THREADS_INTERFERENCE_H
