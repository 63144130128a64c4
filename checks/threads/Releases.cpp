//===- Releases.cpp - What ends each wait ---------------------------------===//
//
// A wait lasts while some tests on shared cells hold. Any write that could make
// one of them false is a release. No names are involved: a future, a latch and
// a polled flag all come down to this.
//
//===----------------------------------------------------------------------===//

#include "threads/World.h"

using namespace llvm;

namespace pooltidy {

/// As forEachSymbol, and also what a mask or the like is applied to.
static void forEachInput(Term Whole, function_ref<void(Term)> Visit) {
  forEachSymbol(Whole, [&](Term Symbol) {
    if (!Symbol->is(Node::Derived) || !Symbol->is(Node::Fresh))
      return Visit(Symbol);
    for (Term Operand : Symbol->Operands)
      if (Operand->is(Node::Shared))
        Visit(Operand);
  });
}

namespace {

class Resolver {
public:
  explicit Resolver(World &W) : W(W), Make(W.Make) {}

  void resolve(Wait &Waited) {
    for (Term Guard : Waited.Guards)
      addConditions(Waited, Guard);
  }

  void joinAwaited(const Wait &Waited) {
    Relays.clear();
    joinAwaited(Waited, Waited);
  }

private:
  /// \p Joins outlasts whatever \p Waited does.
  void joinAwaited(const Wait &Joins, const Wait &Waited) {
    for (const Condition &Each : Waited.Conditions) {
      const bool HasOneSource =
          all_of(Each.Releases, [&](const Write *Release) {
            return Release->By == Each.Releases.front()->By;
          });
      if (Waited.Conditions.size() > 1 && !Each.NeedsAll &&
          any_of(Waited.Conditions, [&](const Condition &Other) {
            return &Other.cell() != &Each.cell() && !Other.Releases.empty();
          }))
        continue;
      if (Each.NeedsAll || HasOneSource)
        for (const Write *Release : Each.Releases)
          joinWriter(Joins, *Release->By);
    }
    if (Waited.Drained)
      joinTasksOf(Joins, *Waited.Drained);
  }

  void join(const Wait &Waited, Activation &Child) {
    if (Child.Parent != Waited.By || Child.Submitted.Time > Waited.Time ||
        Child.JoinTime < Waited.Time)
      return;
    Child.JoinTime = Waited.Time;
    Child.JoinSite = Waited.Site;
  }

  void joinTasksOf(const Wait &Waited, const Queue &Executor) {
    for (Activation *Child : Waited.By->Children)
      if (Child->On == &Executor || Child->threads() == &Executor)
        join(Waited, *Child);
  }

  void joinWriter(const Wait &Waited, Activation &Writer) {
    join(Waited, Writer);
    // A continuation is over only after everything that it followed.
    for (Activation *Relay : {&Writer, Writer.Parent})
      if (Relay && Relay != Waited.By && Relay->What == Activation::Thread &&
          Relay->Options & models::Inherits && Relays.insert(Relay).second) {
        join(Waited, *Relay);
        for (const Wait &Theirs : Relay->Waits)
          joinAwaited(Waited, Theirs);
      }
    // A worker ends only after the work.
    for (const Queue &Each : W.Queues)
      if (Writer.What == Activation::Thread &&
          any_of(Each.Consumers,
                 [&](const Consumer &Worker) { return Worker.By == &Writer; }))
        joinTasksOf(Waited, Each);
  }

  void addConditions(Wait &Waited, Term Test) {
    const bool IsDenied = Test->is(Node::Not);
    Term Inner = withoutNot(Test);
    if (Inner->is(Node::And)) {
      for (Term Part : Inner->Operands)
        addConditions(Waited, IsDenied ? Make.negate(Part) : Part);
      return;
    }
    forEachInput(Test, [&](Term Read) {
      if (!Read->is(Node::Shared) || Read->Id < Waited.FirstTerm ||
          any_of(
              Waited.Conditions,
              [&](const Condition &Known) {
                return Known.Test == Test && Known.Read == Read;
              }))
        return;
      Condition &Added = Waited.Conditions.emplace_back(Condition{Test, Read});
      classify(Added, Inner, IsDenied);
      W.learn(Added.cell()).IsAwaited |=
          Waited.What != Wait::Polls || Waited.By->On;
      if (roleOf(Added.cell()).IsAwaited)
        W.markAsMeetingPlace(Added.cell());
      if (!roleOf(Added.cell()).Log)
        return;
      for (const Write &Each : W.trafficOf(Added.cell()).Now)
        if (releases(Each, Added) && !W.isLeftToTasks(*Each.By, Each.Site) &&
            (!Each.By->isOnlyReplaying(Added.cell()) || Each.By == Waited.By))
          Added.Releases.push_back(&Each);
    });
  }

  /// Which way a counter has to go, and whether one step may be enough.
  void classify(Condition &Added, Term Test, bool IsDenied) {
    Term Tested = (*Test)[0];
    const int64_t Weight = Linear(Tested).coefficient(Added.Read);
    if (!Added.cell().IsCounter || Weight == 0)
      return;
    const int Up = Weight > 0 ? 1 : -1;
    Term Gap = Make.onEntry(Make.ownView(Tested));
    if (Test->is(Node::IsNegative)) {
      Added.Direction = IsDenied ? -Up : Up;
      Added.NeedsAll = IsDenied == (Up > 0)
                           ? Tested == Make.subtract(Added.Read, Make.One)
                           : Gap != Make.integer(Up > 0 ? -1 : 0);
    } else if (!IsDenied) {
      Added.Direction = Tested == Added.Read ? 1 : 0;
    } else {
      Added.NeedsAll = true;
      const Bounds Range = boundsOf(Gap);
      Added.Direction = Tested == Added.Read ? -1
                        : Range.Low > 0      ? -Up
                        : Range.High < 0     ? Up
                                             : onlyDirection(Added.cell());
    }
  }

  /// The sign that every step on \p Counter has, or zero.
  int onlyDirection(Cell &Counter) {
    bool Rises = false, Falls = false;
    for (const Write &Each : W.trafficOf(Counter).Now) {
      Rises |= Each.Step && signOf(Each.Step) >= 0;
      Falls |= Each.Step && signOf(Each.Step) <= 0;
    }
    return Rises - Falls;
  }

  bool releases(const Write &Each, const Condition &Awaited) {
    if (Each.Step)
      return Awaited.Direction != -signOf(Each.Step);
    return Make.rewrite(Awaited.Test, Node::HasShared, [&](Term Part) {
      return Part == Awaited.Read ? Each.Stored : nullptr;
    }) != Make.One;
  }

  World &W;
  Terms &Make;
  SmallPtrSet<const Activation *, 4> Relays;
};

} // namespace

void resolveWaits(World &Solved) {
  for (Activation *Each : Solved.Activations) {
    Each->JoinSite = nullptr;
    Each->JoinTime = Activation::Never;
  }
  Resolver Resolving(Solved);
  for (Activation *Each : Solved.Activations)
    for (Wait &Waited : Each->Waits)
      Resolving.resolve(Waited);
  for (const Activation *Each : Solved.Activations)
    for (const Wait &Waited : Each->Waits)
      Resolving.joinAwaited(Waited);
}

} // namespace pooltidy
