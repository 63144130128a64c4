//===- ThreadLocals.h - What a thread carries from task to task -*- C++ -*-===//

#ifndef POOLTIDY_THREADS_THREADLOCALS_H
#define POOLTIDY_THREADS_THREADLOCALS_H

#include "threads/Watcher.h"

namespace pooltidy {

class ThreadLocals final : public Watcher<> {
public:
  using Watcher::Watcher;

  void inherits(Cell &Place, Value &Start) override;
  void willWrite(Cell &Place, Value &Given, Term Step) override;
  void writesThreadLocal(Cell &Place, Value &Given) override;
  void initialisesThreadLocal(Cell &Place, Term Given) override {
    note(ThreadLocalEvent::Initialised, Place, Given);
  }
  void uses(Value Used) override;
  void usesObject(Cell &Place) override { useObject(Place, 0); }
  void declaresGlobal(Cell &Place) override;
  void inserted(Cell &Elements, Cell &Added) override;
  void recycles(Cell &Container) override;

  Value readThreadLocal(Cell &Place);
  /// Notes what the activation leaves behind.
  void noteExit();

private:
  void useObject(Cell &Place, unsigned Depth);
  bool assertsInitial(Term Tested);
  bool canBothHold(const Path *Here, const Path *Extended);
  void noteUse(Term Inherited, Context *Read, bool WantsInitial);
  void note(ThreadLocalEvent::Kind What, Cell &Place, Term Stored,
            Context *Source = nullptr);
  const Cell *lacking() const;

  llvm::SmallPtrSet<Term, 4> UsedHere;
  bool HasReadThreadLocal = false;
};

} // namespace pooltidy

#endif // POOLTIDY_THREADS_THREADLOCALS_H
