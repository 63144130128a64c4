//===- Exploration.cpp - Evaluates one activation for a query -------------===//

#include "solve/Exploration.h"

using namespace llvm;

namespace pooltidy {

Explorer::Explorer(Exploration &Whole)
    : Watcher(Whole.T, Whole.E, Whole.W, Whole.Self), R(Whole) {}

Exploration::Exploration(Search &Here, Activation &Self, const Consumer *On)
    : W(Here), Self(Self),
      E(Here, Here.Shared.Bench, Self, Self.Number, *this, Watching),
      T(E, Here, Self, On), Choices(*this), Unseen(*this), Unknowns(*this),
      FirstUses(*this),
      Watching(FirstUses, Unseen, Choices, T.Names, T.Waiting, T.Claiming,
               T.Spares, T.Held, T.Sharing, T.Locals, T.Queuing, T.Ringing) {
  T.SynchronisedAt = E.Began = W.tick();
  E.Variables.ShowsWayToStatics = Self.What == Activation::Task;
}

/// With only part of the program in view, the rest may set what it can name.
bool Exploration::isInView(const Global &Variable) const {
  using facts::Global;
  return Variable.is(Global::Defined) &&
         (!W.All.Options.Partial ||
          Variable.is(Global::Internal | Global::Const) ||
          !W.All.Map.Mains.empty());
}

/// A further root borrows objects that were set up for another caller.
bool Exploration::believesNull() const {
  return !Self.On || !Self.root().isFurtherRoot();
}

void Exploration::cut(const Bound &Hit, Function *Target) {
  Unknowns.cut(Hit, Target);
  if (Target)
    Unseen.noteUnseen(Target);
}

void Exploration::runRoot(ArrayRef<Global *> Statics) {
  Function &Entry = *Self.Entry;
  Frame Outside{.Code = &Entry, .Entry = Self.Start, .Where = Self.Start};
  E.F = &Outside;
  E.Now.IsLive = true;
  E.Now.Stamps[HasBegun] = true;
  setLocksHeld(E.Now, 0);
  Self.Handle = &E.Variables.allocate(&Self, nullptr, Object::Heap);
  Self.Handle->Root->StartsAsZero = true;
  for (Global *Variable : Statics)
    E.Variables.global(*Variable);

  const bool IsUnseen = Self.isFurtherRoot();
  Value This;
  if (Type *Class = Entry.owner(); Entry.is(facts::Callee::Method)) {
    // A class's entry points share one object, unless they make it.
    const bool Makes = Entry.is(facts::Callee::Constructor);
    Global *Only = Makes || IsUnseen ? nullptr : W.All.Map.onlyObjectOf(*Class);
    Cell &Receiver =
        Only       ? E.Variables.global(*Only)
        : Makes    ? E.Variables.allocate(Class, Class, Object::Heap)
        : IsUnseen ? W.standIn(&Entry, Class, Object::Opaque)
                   : W.object(Class, Key::Instance, Class, Object::External);
    if (!Makes && !IsUnseen && !Only)
      Unknowns.constructExternal(Receiver, Class, true);
    This = {W.Make.address(&Receiver)};
  }
  const Search::Entries Seen = W.Entered.lookup(&Entry);
  const auto Call = [&] {
    auto Given = E.Calls.unknownArguments(Entry, IsUnseen ? Object::Opaque
                                                          : Object::External);
    // A number that turns a site off is believed.
    for (auto [Each, Number] : zip(Given, Seen.Numbers))
      if (Number && Each.How == facts::Passing::Value &&
          Self.From == Activation::Again)
        Each.Given = {Number};
    E.Calls.enter(Entry, &Entry, {}, This, Given);
  };
  if (Self.From == Activation::Unseen || (IsUnseen && Seen.IsRepeated)) {
    E.F->At = &Entry.instructions().back();
    E.Loops.repeat({W.Make.unknown()}, {}, Call);
  } else if (Self.From != Activation::Statics) {
    Call();
  }
  T.Locals.noteExit();
}

} // namespace pooltidy
