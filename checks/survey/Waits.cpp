//===- Waits.cpp - Where threads may wait, and for what -------------------===//

#include "survey/Waits.h"

using namespace llvm;
using pooltidy::facts::Instruction;
using pooltidy::facts::Op;
using pooltidy::facts::Operand;

namespace pooltidy {

/// The most instructions in an accessor, a wrapper, or a loop that only waits.
constexpr size_t Short = 80;
constexpr unsigned DeepestAccessor = 3;

static ArrayRef<Instruction> subtree(const Instruction &Top) {
  return {&Top, Top.Size};
}

static const Instruction *loopAround(const CodePoint &Point) {
  for (const Instruction *Step = Point.At;
       Step >= Point.In->instructions().begin(); --Step)
    if (Step->Code == Op::Loop && Step + Step->Size > Point.At)
      return Step;
  return nullptr;
}

static void await(WaitSite &Site, Region Tested, Base Of) {
  Base &Known = Site.Awaited.insert({Tested, Of}).first->second;
  if (Known != Of || Of.What == Base::Argument)
    Known = {};
}

static void awaitToo(WaitSite &Site, const WaitSite &Inner) {
  for (const auto &[Tested, Of] : Inner.Awaited)
    await(Site, Tested, Of);
}

namespace {

class WaitFinder {
public:
  WaitFinder(const CallGraph &Calls, const Effects &Writes,
             const ModelledCalls &Models)
      : Calls(Calls), Writes(Writes), Models(Models) {}

  std::vector<WaitSite> run() && {
    for (CallGraph::Vertex Each = 1; Each < Calls.size(); ++Each)
      if (Function *Code = Calls.functionAt(Each))
        for (const Instruction &Step : Code->instructions()) {
          if (Step.Code == Op::Call && Step.Subject)
            scanCall({Code, &Step});
          else if (Step.Code == Op::Loop)
            scanLoop({Code, &Step});
        }
    const auto Sites = make_second_range(Found);
    for_each(Sites, [&](WaitSite &Each) { findTaken(Each); });
    return {Sites.begin(), Sites.end()};
  }

private:
  WaitSite &add(CodePoint Point, WaitSite::Kind What) {
    WaitSite &Site = Found.insert({Point.At, {Point, What}}).first->second;
    Site.What = std::min(Site.What, What);
    return Site;
  }

  /// The taking may be left to a short helper, or to the wait's own caller.
  void findTaken(WaitSite &Site) const {
    SmallSetVector<CallGraph::Vertex, 16> Near;
    Near.insert(Calls[*Site.In]);
    for (const auto [Caller, How] : Calls.callers(Calls[*Site.In]))
      if (const Function *Code = Calls.functionAt(Caller);
          Code && How == CallGraph::Calls && Code->owner() == Site.In->owner())
        Near.insert(Caller);
    for (size_t Next = 0, Waiters = Near.size(); Next < Near.size(); ++Next)
      for (const auto [Callee, How] : Calls.callees(Near[Next]))
        if (const Function *Code = Calls.functionAt(Callee);
            Code && How == CallGraph::Calls &&
            (Next < Waiters ? Code->instructions().size() <= 2 * Short
                            : Calls.costOf(*Code) <= Short))
          Near.insert(Callee);
    const auto IsTaken = [&](Region Tested) {
      return any_of(Writes.writersOf(Tested),
                    [&](auto Writer) { return Near.contains(Writer); });
    };
    // A loop that works, and sets a flag of its own, takes nothing.
    Site.Takes = any_of(make_first_range(Site.Awaited), [&](Region Tested) {
      return IsTaken(Tested) &&
             (Site.What == WaitSite::Blocks || !Flags.contains(Tested));
    });
  }

  void scanCall(CodePoint Call) {
    const Function &Called = *Call.In->Home->function(Call.At->Subject);
    const ModelledCall Does = Models[Called];
    if (Does.BlocksOnce) {
      addSleep(Call, WaitSite::Blocks, 0);
    } else if (Does.waits()) {
      WaitSite &Site = add(Call, WaitSite::Blocks);
      if (Called.takesCallable() && !Does.starts())
        addTested(Site, *Call.In, subtree(*Call.At), true, 0);
    } else if (Does.uses(models::Primitive::Pause) &&
               !Does.uses(models::Primitive::Suspend)) {
      addSleep(Call, WaitSite::Polls, 0);
    }
  }

  /// What a sleep is for shows in the nearest test, which may be a caller's.
  void addSleep(CodePoint Call, WaitSite::Kind What, unsigned Depth) {
    if (const Instruction *Loop = loopAround(Call)) {
      const bool Works = What == WaitSite::Polls && Loop->Size > Short;
      WaitSite &Site = add({Call.In, Loop}, Works ? WaitSite::Lasts : What);
      addTested(Site, *Call.In, subtree(*Loop), false, 0);
      return addTested(Site, *Call.In, subtree(*Call.At), true, 0);
    }
    WaitSite Guarded{Call};
    addTested(Guarded, *Call.In,
              ArrayRef(Call.In->instructions().begin(), Call.At), false, 0);
    addTested(Guarded, *Call.In, subtree(*Call.At), true, 0);
    const bool IsWrapper =
        Call.In->instructions().size() <= 2 * Short && Depth < DeepestAccessor;
    if (What == WaitSite::Blocks && (!Guarded.Awaited.empty() || !IsWrapper))
      awaitToo(add(Call, What), Guarded);
    if (IsWrapper && Wrappers.insert({Call.In, What}).second)
      Calls.forEachCallTo(*Call.In, [&](Function &In, const Instruction &At) {
        const Instruction *Loop = loopAround({&In, &At});
        if (Loop || What != WaitSite::Blocks || Guarded.Awaited.empty())
          addSleep({&In, &At}, What, Depth + 1);
        if (const auto *Retried = Found.find(Loop); Retried != Found.end())
          awaitToo(Found[Loop], Guarded);
      });
  }

  /// Notes a loop that has no way out, or that only tests flags.
  void scanLoop(CodePoint Loop) {
    const facts::Unit &Facts = Loop.In->Home->Facts;
    const ArrayRef<Instruction> Test = subtree(Loop.At[1]);
    bool Loads = false;
    for (const Instruction &Step : Test) {
      Loads |= Step.Code == Op::Load || Step.Code == Op::Call;
      if (Step.Code == Op::Update || Step.Flags & Instruction::Virtual)
        return;
    }
    if (!Loads) {
      if (!hasWayOut(*Loop.At, Facts.Operands))
        add(Loop, WaitSite::Lasts);
      return;
    }
    const Addresses &Places = addressesIn(*Loop.In);
    // A loop that moves its own variables along is working through something.
    for (const Instruction &Step : subtree(*Loop.At))
      if (const ArrayRef<Operand> Changed = Step.Operands.of(Facts.Operands);
          (Step.Code == Op::Store || Step.Code == Op::Update) &&
          Changed[0].What == Operand::Local &&
          any_of(Test, [&](const Instruction &Read) {
            return any_of(Read.Operands.of(Facts.Operands), [&](Operand Each) {
              return Each.What == Operand::Local &&
                     Each.Value == Changed[0].Value;
            });
          }))
        return;
    const bool IsEmpty = Loop.At->Size <= Test.size() + 4;
    if (!IsEmpty && !testsFlag(*Loop.In, Places, Test, 0))
      return;
    WaitSite Spins{Loop};
    addTested(Spins, *Loop.In, Test, true, 0);
    // Nor does it wait for what it changes itself.
    findTaken(Spins);
    if (!Spins.Awaited.empty() &&
        !(Spins.Takes && !testsFlag(*Loop.In, Places, Test, 0)))
      awaitToo(add(Loop, IsEmpty ? WaitSite::Polls : WaitSite::Lasts), Spins);
  }

  bool testsFlag(const Function &Code, const Addresses &Places,
                 ArrayRef<Instruction> Test, unsigned Depth) {
    return any_of(Test, [&](const Instruction &Step) {
      if (Step.Code != Op::Load && Step.Code != Op::Call)
        return false;
      const Addresses::Place Read = Places[Step.Operands.of(
          Code.Home->Facts.Operands)[Step.Code == Op::Call]];
      const Function *Getter =
          Step.Code == Op::Call ? Code.Home->function(Step.Subject) : nullptr;
      if (Getter && Depth == 0 && Calls[*Getter] &&
          Calls.costOf(*Getter) <= Short)
        return testsFlag(*Getter, addressesIn(*Getter), Getter->instructions(),
                         1);
      return isFlag(Read.Holds);
    });
  }

  /// Adds what the tests in \p Range read; or with \p All, whatever it reads.
  /// \p Code was called on an object at \p Receiver.
  void addTested(WaitSite &Site, const Function &Code,
                 ArrayRef<Instruction> Range, bool All, unsigned Depth,
                 Base Receiver = {}) {
    const auto PlaceOf = [&, &Places = addressesIn(Code)](Operand Given) {
      Addresses::Place Found = Places[Given];
      for (Base *Each : {&Found.At, &Found.Of})
        if (Each->What == Base::Argument)
          *Each = Each->Register == facts::Function::This ? Receiver : Base{};
      return Found;
    };
    DenseSet<std::pair<unsigned, int32_t>> Needed;
    const auto OperandsOf = [&](const Instruction &Step) {
      return Step.Operands.of(Code.Home->Facts.Operands);
    };
    const auto Need = [&](const Instruction &Step) {
      for (const Operand Each : OperandsOf(Step))
        Needed.insert({Each.What, Each.Value});
    };
    for (const Instruction &Step : Range)
      if (Step.Code == Op::If || Step.Code == Op::Loop)
        Need(Step);
    for (const Instruction &Step : reverse(Range)) {
      const bool IsNeeded = Needed.contains({Operand::Register, Step.Result}) ||
                            (Step.Code == Op::Store &&
                             Needed.contains({OperandsOf(Step)[0].What,
                                              OperandsOf(Step)[0].Value}));
      if (!All && !IsNeeded)
        continue;
      Need(Step);
      if (Step.Code == Op::Load)
        addRead(Site, PlaceOf(OperandsOf(Step)[0]));
      if (Step.Code != Op::Call || !Step.Subject)
        continue;
      if (!Code.Home->function(Step.Subject)->Body)
        addRead(Site, PlaceOf(OperandsOf(Step)[1]));
      for (const Function *Target : Calls.targetsOf(Code, Step))
        if (Depth < DeepestAccessor && Calls[*Target] &&
            Target->instructions().size() <= Short &&
            Target->result().How != facts::Passing::None &&
            Target->result().How != facts::Passing::Object &&
            !(Step.Flags & Instruction::Virtual))
          addTested(Site, *Target, Target->instructions(), true, Depth + 1,
                    PlaceOf(OperandsOf(Step)[1]).At);
    }
  }

  void addRead(WaitSite &Site, Addresses::Place Read) {
    const bool IsShared =
        !isa_and_present<const Type *>(Read.In) || isFlag(Read.Holds);
    if (Read.In && IsShared && !Writes.writersOf(Read.In).empty() &&
        !(Read.IsLocal && Read.Holds->isScalar())) {
      await(Site, Read.In, Read.Of);
      if (isFlag(Read.Holds) &&
          !(Read.Holds->element() && Read.Holds->element()->Name != "bool"))
        Flags.insert(Read.In);
    }
  }

  const Addresses &addressesIn(const Function &Code) {
    std::unique_ptr<Addresses> &Known = PlacesIn[&Code];
    if (!Known)
      Known = std::make_unique<Addresses>(Code);
    return *Known;
  }

  const CallGraph &Calls;
  const Effects &Writes;
  const ModelledCalls &Models;
  MapVector<const Instruction *, WaitSite> Found;
  DenseSet<Region> Flags;
  DenseSet<std::pair<const Function *, unsigned>> Wrappers;
  DenseMap<const Function *, std::unique_ptr<Addresses>> PlacesIn;
};

} // namespace

bool hasWayOut(const Instruction &Loop, ArrayRef<Operand> Operands) {
  if (Loop.Operands.Size &&
      Operands[Loop.Operands.Begin].What == Operand::Register &&
      any_of(subtree((&Loop)[1]), [&](const Instruction &Step) {
        return Step.Code != Op::Block && Step.Code != Op::Scope &&
               Step.Code != Op::Copy;
      }))
    return true;
  return any_of(subtree(Loop), [&](const Instruction &Step) {
    auto IsItsLabel = [&](const Instruction &Other) {
      return Other.Code == Op::Label && Other.Subject == Step.Subject;
    };
    return Step.Code == Op::Return || Step.Code == Op::Throw ||
           (Step.Code == Op::Goto && none_of(subtree(Loop), IsItsLabel));
  });
}

std::vector<WaitSite> findWaits(const CallGraph &Calls, const Effects &Writes,
                                const ModelledCalls &Models) {
  return WaitFinder(Calls, Writes, Models).run();
}

} // namespace pooltidy
