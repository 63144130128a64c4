//===- Primitives.cpp - Locks, threads and executors in models ------------===//

#include "threads/Thread.h"

using namespace llvm;
using pooltidy::models::Primitive;

namespace pooltidy {

/// The executor that a model declared at \p Place. One from outside the program
/// is taken on trust; about any other, nothing is known.
Queue *ThreadPrimitives::executorAt(Cell &Place) {
  if (!roleOf(Place).Work && Place.Root->Kind == Object::External) {
    W.queueAt(Place).IsModelled = true;
    roleOf(Place).Work->Threads = {
        Make.symbol(Node::External, &Place, Node::Threads)};
  }
  if (!roleOf(Place).Work || !roleOf(Place).Work->IsModelled)
    return nullptr;
  roleOf(Place).Work->DeclaredInPass = W.Pass;
  return roleOf(Place).Work;
}

/// When a library starts its threads is not known, so its tasks are given the
/// submitter's value.
void ThreadPrimitives::copyFromCreator(Cell &Slot) {
  for (const Activation *Started = T.Worker ? T.Worker->By : &Self;
       Started->Parent && !Now.PerThread.get(Slot.Id);
       Started = Started->Parent)
    if (const Value Held = Started->Body.From.PerThread.get(Slot.Id))
      E.Memory.setOwnValue(Slot, {Held.Known}, Now);
}

Value ThreadPrimitives::perform(Primitive Used, const Instruction &Step) {
  const Value First =
      Step.Operands.Size > 0 ? E.Statements.operand(Step, 0) : Value{};
  auto OptionsAt = [&](unsigned Position) {
    return Position < Step.Operands.Size
               ? unsigned(E.Statements.operand(Step, Position).Known->Number)
               : 0;
  };
  auto IsOn = [&](const Queue *Executor) {
    return Executor && (Self.On == Executor || Self.threads() == Executor);
  };
  switch (Used) {
  case Primitive::Lock:
    T.Held.lock(First, OptionsAt(1));
    return {};
  case Primitive::Unlock:
    T.Held.unlock(First, OptionsAt(1));
    return {};
  case Primitive::Suspend:
    T.Held.suspend();
    return {};
  case Primitive::AwaitEvents:
    T.Queuing.awaitEvents();
    return {};
  case Primitive::Pause:
    T.Waiting.pause(OptionsAt(0) & models::Sleeps);
    return {};
  case Primitive::Block:
    if (IsAway)
      Now = {};
    else
      T.Waiting.block(OptionsAt(0) & models::HasTimedForm);
    return {};
  case Primitive::Signal:
    return {};
  case Primitive::ThisThread:
    return address(
        T.Worker ? *T.Worker->By->Handle
        : Self.On && !(Self.Options & models::Inherits)
            ? W.object(Self.threads(), Key::Worker, nullptr, Object::Static)
            : *Self.Handle);
  case Primitive::JustSubmitted:
    return {Make.integer(any_of(Self.Children, [&](const Activation *Child) {
      const uint32_t Since = Child->Submitted.Time;
      auto IsLater = [&](const Event &Each) { return Each.Time > Since; };
      return Child->On && Child->On->Place == E.Memory.onlyTarget(First) &&
             none_of(Self.Waits, IsLater) && none_of(Self.Pauses, IsLater) &&
             !Self.isBlindBetween(Since, Activation::Never);
    }))};
  case Primitive::Spawn:
    return T.Starting.startBlock(Activation::Thread, OptionsAt(0), nullptr,
                                 nullptr);
  case Primitive::Callback:
    T.Starting.startCallback({.Callable = First}, Starts::Callbacks::AtOnce);
    return {};
  case Primitive::CurrentExecutor:
    if (!Self.On || !Self.On->IsModelled)
      return {Make.Zero};
    return address(*Self.On->Place,
                   W.trail(Trail::Dealt, nullptr, Self.On->Place, &site()));
  case Primitive::Steal:
    for (const Referent Each : E.Memory.targets(First))
      for (Activation *Task : W.Activations)
        if (Task->Handle == Each.Place && Task->On)
          T.Waiting.help(*Task->On, Task, true);
    return {};
  default:
    break;
  }

  return E.Memory.fork(First, [&](Cell &Place, Value Pointer) -> Value {
    if (Used == Primitive::PerThread) {
      Cell &Slot =
          W.object(&Place, Key::PerThread, nullptr, Object::ThreadLocal);
      Slot.Root->StartsAsZero = true;
      Slot.Root->Name = Place.name();
      Slot.Root->Container = &Place;
      W.learn(Slot).IsClearedByPool = OptionsAt(1) & models::Clears;
      W.learn(Slot).IsMeantToPersist |= (OptionsAt(1) & models::Persists) != 0;
      if (OptionsAt(1) & models::Copied)
        copyFromCreator(Slot);
      return address(Slot);
    }
    if (Used == Primitive::HoldsLock)
      return {Make.less(E.Memory.ownValue(W.tallyOf(Place)).Known, Make.Zero)};
    if (Used == Primitive::Resources) {
      Place.IsCounter = W.learn(Place).IsWatched = true;
      W.Capacities[&Place] = E.Memory.ownValue(Place);
      return {};
    }
    if (Used == Primitive::Executor) {
      Queue &Declared = W.queueAt(Place);
      Declared.IsModelled = true;
      Declared.Threads = E.Statements.operand(Step, 1);
      Declared.Sized = &site();
      Declared.DeclaredInPass = W.Pass;
      W.DeclaredAt = W.tick();
      Declared.Options =
          Step.Operands.Size > 2 ? OptionsAt(2) : Declared.Options;
      return {};
    }
    Queue *Executor = executorAt(Place);
    if (Used == Primitive::OnWorker)
      return {Executor ? Make.integer(IsOn(Executor)) : Make.truth(unknown())};
    if (!Executor)
      return {unknown()};
    switch (Used) {
    case Primitive::RunsOn:
      if (Cell *Host = E.Memory.onlyTarget(E.Statements.operand(Step, 1));
          Host && Host != &Place)
        Executor->Host = executorAt(*Host);
      return {};
    case Primitive::Submit:
      return T.Starting.startBlock(Activation::Task, OptionsAt(1), Executor,
                                   Pointer.From);
    case Primitive::Help:
      T.Waiting.help(*Executor, nullptr, OptionsAt(1) & models::Isolated);
      return {};
    case Primitive::ResumeOn:
      IsAway = !IsOn(Executor);
      return {};
    case Primitive::Threads:
      return Executor->Threads;
    case Primitive::Serve:
      if (!IsOn(Executor) && !Self.isOnlyReplaying(Place))
        Executor->Consumers.push_back(
            {event(), &Self, &site(), {{}, nullptr, Now}, true});
      [[fallthrough]];
    default: {
      Wait Made{event()};
      Made.What = Wait::Drains;
      Made.Drained = Executor;
      Made.PerThread = Now.PerThread;
      Made.Route = Pointer.From;
      T.Waiting.recordWait(std::move(Made));
      return {};
    }
    }
  });
}

} // namespace pooltidy
