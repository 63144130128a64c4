//===- Skipping.cpp - The effects of a call that is not entered -----------===//

#include "solve/Exploration.h"

using namespace llvm;
using pooltidy::facts::Callee;
using pooltidy::facts::Passing;

namespace pooltidy {

/// Whether a library's call is taken to replace what it may write. An accessor
/// or an operator such as += builds on the old value.
static bool overwrites(const Function &Called) {
  if (Called.Body || !Called.is(Callee::Sealed | Callee::System))
    return false;
  const StringRef Name = lastComponent(Called.Name);
  if (Name.starts_with("operator"))
    return Name == "operator=" || Name == "operator>>";
  return !Called.is(Callee::Method) || Called.result().How == Passing::None ||
         Called.result().Of == Called.owner();
}

/// Makes what \p To holds unknown. A number remembers what it was, which is how
/// a default survives the reading of a configuration file.
void Havoc::forget(Referent To, const Function &By, bool IsExternal,
                   bool IsWhole) {
  Cell &Place = *To.Place;
  ++W.Steps;
  const bool IsLibrarys = By.is(Callee::Sealed);
  // The survey knows which fields a function with a body writes.
  if (hasOwnFields(Place.Holds)) {
    if (!IsWhole && (IsLibrarys || (By.Body && !By.is(Callee::Constructor))))
      return;
    if (Place.Root->StartsAsZero)
      for (const Field Each : Place.Holds->fields())
        W.child(Place, Each.Id, Each.Holds);
  } else if (Place.Extent) {
    if (Place.Root->StartsAsZero || Place.isThreadLocal())
      E.Containers.arrayItems(Place);
  } else if (Place.Field == W.Elements) {
    // A buffer's contents are the library's to write, but not its length.
    for (Term Item : itemsOf(E.Memory.ownValue(Place).Known))
      if (Term Element = elementOf(Item); Element->is(Node::Address))
        if (const Type *Of = Element->cell()->Holds;
            Of && Of->is(facts::TypeKind::Scalar))
          forget({Element->cell(), To.Gate}, By, IsExternal);
    if (!IsLibrarys && !roleOf(Place).Work && !Place.isThreadLocal())
      E.Memory.setOwnValue(
          Place,
          {Make.list(
              {E.Memory.ownValue(Place).Known,
               Make.repeat(Make.unknownOf(&Place, Node::Repeats), unknown())})},
          Now);
    return;
  } else if (const Value Old = E.Memory.ownValue(Place);
             !Old.Known->has(Node::HasAddress) ||
             (!Place.Parent && !IsLibrarys && Place.Holds &&
              Place.Holds->isScalar() && !isCallable(Place.Holds))) {
    const Node::Kind What = Place.isThreadLocal() ? Node::Derived
                            : IsExternal          ? Node::External
                                                  : Node::Unknown;
    const ArrayRef<Term> Was(&Old.Known,
                             !Old.Known->has(Node::HasAddress) &&
                                 !(Place.isThreadLocal() && overwrites(By)));
    E.Memory.write(To, {Make.fresh(What, &site(&Place), Was), Old.From},
                   nullptr);
  }
  for (Cell *Part : to_vector<8>(Place.Children))
    if (Part->isNamedField() || Place.Extent || Part->Field == W.Size ||
        Part->Field == W.Elements || (!By.Body && !IsLibrarys))
      forget({Part, To.Gate}, By, IsExternal, IsWhole);
}

/// A closure that is called out of view writes what it captured by reference.
void Havoc::forgetCaptured(Cell &Closure, const Function &By) {
  if (!Closure.Holds || !Closure.Holds->is(facts::TypeKind::Closure))
    return;
  for (Cell *Capture : to_vector<8>(Closure.Children))
    if (Term Held = E.Memory.ownValue(*Capture).Known;
        Held->is(Node::Address) &&
        Held->cell()->Root->Kind == Object::Automatic)
      forget({Held->cell(), Make.One}, By, /*IsExternal=*/false);
}

/// A view, or a plain record for code with no source, leads on to more that
/// the call may write.
void Havoc::forgetViewed(Cell &Given, const Function &By) {
  const Type *Of = Given.Holds;
  if (!Of || By.is(Callee::Destructor))
    return;
  if (Of->has(facts::Type::Sealed)
          ? Of->Name.ends_with("insert_iterator") ||
                ((Of->IsReference || Of->Name == "std::span") &&
                 !By.is(Callee::Sealed))
          : Given.Parent && Of->is(facts::TypeKind::Pointer) &&
                !isCallable(Of)) {
    for (const Referent Viewed : E.Memory.targets(E.Memory.ownValue(Given)))
      if (!hasOwnFields(Viewed.Place->Holds))
        forget(Viewed, By, /*IsExternal=*/false);
  } else if (!By.Body && !By.is(Callee::Sealed) &&
             Of->has(facts::Type::TrivialCopy)) {
    for (Cell *Part : to_vector<8>(Given.Children))
      forgetViewed(*Part, By);
  }
}

/// Code that is given a shared pointer, or can make one, may keep a copy.
void Havoc::noteKept(Cell &Given) {
  if (!Given.Holds)
    return;
  if (Given.Holds->derivesFrom("std::enable_shared_from_this"))
    W.learn(*Given.Root->Top).MayBeKept = true;
  else if (Given.Holds->Name.ends_with("::shared_ptr"))
    for (const Referent Each : E.Memory.targets(E.Memory.ownValue(Given)))
      W.learn(*Each.Place->Root->Top).MayBeKept = true;
}

void Havoc::escape(Cell &Place, unsigned Depth) {
  ++W.Steps;
  W.learn(Place).HasEscaped = true;
  for (Cell *Part : to_vector<8>(Place.Children))
    escape(*Part, Depth);
  if (const Value Held = Now.Memory.get(Place.Id);
      Held && Depth && Held.Known->has(Node::HasAddress))
    for (const Referent Each : E.Memory.targets(Held))
      if (!Each.Place->contains(&Place))
        escape(*Each.Place, Depth - 1);
}

/// Code with no source may call the callables and the virtual methods of what
/// it is handed, later and repeatedly.
void Havoc::callBack(Function &Library, Arguments Given) {
  const Frame &Caller = userFrame();
  SmallVector<Function *, 2> Handed =
      Caller.At ? All.Map.Calls.targetsOf(*Caller.Code, *Caller.At)
                : SmallVector<Function *, 2>();
  erase(Handed, &Library);
  // Most that the standard library is given, it calls at once or never.
  if (Library.is(Callee::Sealed)) {
    if (none_of(Handed, [&](auto *Each) { return R.Choices.needs(*Each); }))
      return noteUnseen(Handed);
    R.Unknowns.addGap(Gap::NoModel, &Library, Handed);
  }
  // A C callback gets back the untyped pointer that came with it.
  SmallVector<Argument, 1> Context;
  copy_if(Given, std::back_inserter(Context), [](const Argument &Each) {
    return Each.Of && Each.Of->is(facts::TypeKind::Pointer) &&
           !Each.Of->element() && Each.Given.Known->has(Node::HasAddress);
  });
  for (const Argument &Each : Given) {
    // A function that is handed over again is called as it was before.
    if (Each.Given.Known->is(Node::Function) && Context.empty() &&
        !HandedOver.insert(Each.Given.Known).second)
      continue;
    if (isCallable(Each.Of)) {
      T.Starting.startCallback(
          {.Callable = E.Callables.placeOf(Each, &Each),
           .Context = Context.size() == 1 ? Context[0].Given : Value{}});
      continue;
    }
    const Value Pointer = Each.Of && Each.Of->has(facts::Type::Sealed)
                              ? E.Memory.ownValueAt(Each.Given)
                              : Each.Given;
    Cell *Object =
        Pointer.Known->is(Node::Address) ? Pointer.Known->cell() : nullptr;
    for (Function *Method : Handed)
      if (Object && Object->Holds && Method->is(Callee::Virtual) &&
          W.Asked.needs(*Method) &&
          E.Calls.dispatch(*Method, *Object) == Method &&
          W.claimCallback(*Method, *Object))
        T.Starting.startCallback({.Target = Method, .This = Pointer});
  }
}

/// Whether \p Text is a string literal of \p Code.
static bool spells(const Function &Code, Term Text) {
  const facts::Unit &Facts = Code.Home->Facts;
  const auto IsIt = [&](facts::Operand Each) {
    return Each.What == facts::Operand::String &&
           Facts.string(Each.Value) == Text->text();
  };
  return Text->is(Node::String) &&
         any_of(Code.instructions(), [&](const facts::Instruction &Step) {
           return any_of(Step.Operands.of(Facts.Operands), IsIt);
         });
}

/// The last argument of a call that looks a number up by a literal key, as in
/// json.value("threads", 4). A helper's fallback for any key is no default.
Value Havoc::defaultOf(const Function &Target, Arguments Given) {
  const Type *Returned = Target.result().Of;
  const auto Held = [&](const Argument &Each) {
    return Each.How == Passing::Value ? Each.Given
                                      : E.Memory.ownValueAt(Each.Given);
  };
  if (Given.size() < 2 || !Returned || Given.back().Of != Returned ||
      !Returned->is(facts::TypeKind::Scalar) || Returned->Name == "bool" ||
      Target.Name.starts_with("std::") ||
      none_of(Given.drop_back(), [&](const Argument &Each) {
        return spells(*F->Code, Held(Each).Known);
      }))
    return {};
  return Held(Given.back());
}

/// A handler that the user wrote around a call is taken to be needed.
void Havoc::throwIfExpected(const Function &Target) {
  // A database's client library reports its errors that way.
  const auto IsClients = [&] {
    return !Target.Body && Target.is(Callee::Method) &&
           !Target.is(Callee::Sealed | Callee::Const) && T.Held.holdsLease();
  };
  if (!E.OpenTries || !T.IsInTask || isFetching(Now) ||
      Target.is(Callee::Destructor) ||
      !(Target.isMissing() || All.Map.mayThrow(Target) || IsClients()))
    return;
  // Further down than the handler's own function, one throw stands for all.
  const auto HasThrown = [](const Frame *Each) {
    return any_of(Each->Jumps, [](const Jump &Way) {
      return Way.What == Jump::Throw && !Way.Thrown;
    });
  };
  const Frame *Catches = F;
  for (; Catches && !Catches->IsInTry; Catches = Catches->Caller)
    if (HasThrown(Catches))
      return;
  // A pool's own handler says nothing about any one task.
  if (Catches && Catches->Caller && !Catches->Layout->IsGeneric &&
      !Catches->Code->is(Callee::System) &&
      (Catches == F || !HasThrown(Catches))) {
    Term Fails = Make.truth(unknown());
    T.Held.mayThrowTo(*Catches, Fails);
    E.Branches.branch(Fails, [&] { E.Branches.jump(Jump::Throw); }, [] {});
  }
}

/// C code only keeps the object that it is given as an untyped pointer.
static bool isUserData(const Argument &Given, const Cell &Object) {
  return Given.Of && Given.Of->is(facts::TypeKind::Pointer) &&
         !Given.Of->element() && hasOwnFields(Object.Holds) &&
         !Object.Holds->has(facts::Type::TrivialCopy);
}

/// Whether \p Target may write all of a plain record at once, as bytes or by
/// assignment, and not field by field.
bool Havoc::mayReplace(const Function &Target, const Argument &Given,
                       const Cell &Record) const {
  if (!hasOwnFields(Record.Holds) || W.Asked.isCarrier(Record.Holds))
    return false;
  if (Given.Of && Given.Of->is(facts::TypeKind::Pointer) &&
      !hasOwnFields(Given.Of->element()))
    return Record.Holds->has(facts::Type::TrivialCopy);
  const CallGraph::Set *Changers =
      Target.Body ? All.Map.Writes.changersOf(Record.Holds) : nullptr;
  return Changers && Changers->test(All.Map.Calls[Target]);
}

/// Whether the instruction in hand is written inside an if.
static bool isUnderTest(const Frame &In) {
  return any_of(In.Code->instructions(), [&](const facts::Instruction &Step) {
    return Step.Code == facts::Op::If && encloses(Step, In.At);
  });
}

/// Whether an argument is the outcome on which a library has just set some
/// thread state, as an error code is. Who is told of that may clear it.
static bool isToldOfFailure(const Activation &Task, ArrayRef<Argument> Given) {
  const ThreadLocalEvent *Last =
      Task.ThreadLocals.empty() ? nullptr : &Task.ThreadLocals.back();
  if (!Last || Last->What != ThreadLocalEvent::Written || !Last->Assumed ||
      !Last->Site->In->IsModel)
    return false;
  bool IsGiven = false;
  forEachSymbol(Last->Assumed->Fact, [&](Term Outcome) {
    IsGiven |= any_of(Given, [&](const Argument &Each) {
      return Each.Given.Known == Outcome;
    });
  });
  return IsGiven;
}

Value Havoc::skip(Function &Target, Value Result, Value This, Arguments Given) {
  E.trace("skips " + Target.Name, This);
  throwIfExpected(Target);
  if (!Now.IsLive)
    return {Make.unknown()};
  const bool IsMissing = !Target.Body && !Target.is(Callee::Sealed);
  if (IsMissing)
    CalledOutAt = W.tick();
  if (Target.isMissing() && isToldOfFailure(Self, Given))
    R.Unknowns.addGap(Gap::MayReset, &Target, {});
  // The rest of the program may define it, and then it could do anything.
  const bool IsElsewhere =
      IsMissing && (Target.IsAmbiguous ||
                    (All.Options.Partial && !Target.is(Callee::System)));
  if (IsElsewhere)
    R.Unknowns.addGap(Target.IsAmbiguous ? Gap::Ambiguous : Gap::Elsewhere,
                      &Target, {});
  else if (Target.Body)
    noteUnseen(&Target);
  else if (!Given.empty() && !Target.is(Callee::Virtual))
    callBack(Target, Given);
  if (!Target.is(Callee::Sealed))
    Now.Stamps[WorkedAt] = W.tick();

  const Value Default = IsElsewhere ? Value{} : defaultOf(Target, Given);
  SmallVector<Argument, 4> Passed(Given);
  if (This)
    Passed.push_back({This, Target.owner(),
                      Target.is(Callee::Const) ? Passing::ConstReference
                                               : Passing::Reference});
  for (const Argument &Each : Passed) {
    if (Each.How == Passing::Value)
      E.use(Each.Given);
    if (Each.How == Passing::Value && !Each.Given.Known->has(Node::HasAddress))
      continue;
    const bool MayWrite =
        Each.How == Passing::Reference || Each.How == Passing::Value;
    for (const auto Place : E.Memory.targets(Each.Given)) {
      const bool IsMethodsOwn =
          &Each == &Passed.back() && This && hasOwnFields(Each.Of) &&
          !Place.Place->isThreadLocal() &&
          !Target.is(Callee::Constructor | Callee::Destructor);
      // A record that is filled in for a C function is read by it.
      const bool IsRequest = IsMissing && !This &&
                             hasOwnFields(Place.Place->Holds) &&
                             !Place.Place->isThreadLocal();
      if (!MayWrite || IsMethodsOwn || IsRequest)
        E.Tell.usesObject(*Place.Place);
      if (MayWrite && !Target.is(Callee::Destructor) &&
          !isUserData(Each, *Place.Place))
        forget(Place, Target, IsElsewhere,
               mayReplace(Target, Each, *Place.Place));
      if (!IsMissing)
        forgetCaptured(*Place.Place, Target);
      forgetViewed(*Place.Place, Target);
      if (!Target.is(Callee::Sealed | Callee::Destructor))
        noteKept(*Place.Place);
      if (IsElsewhere)
        escape(*Place.Place, 3);
    }
  }
  // A check that cannot hold shows only that some value here is stale.
  const bool IsCheck =
      Target.Name.contains("assert") || (T.IsInTask && isUnderTest(*F));
  if (Target.is(Callee::NoReturn) && (F->BranchedFrom || !IsCheck)) {
    E.Tell.refuses();
    Now = {};
  }

  const Parameter Returns = Target.result();
  if (This && Returns.How == Passing::Reference && Returns.Of == Target.owner())
    return This;
  if (Default && Returns.How == Passing::Value)
    return {Make.setting(&site(), Default.Known), Default.From};
  // What a library works out from a thread-local still depends on that.
  SmallVector<Term, 2> Inherited;
  for (const Argument &Each : Passed)
    if (Target.is(Callee::Sealed) && Each.How != Passing::Reference)
      if (Term Held = Each.How == Passing::Value
                          ? Each.Given.Known
                          : E.Memory.ownValueAt(Each.Given).Known;
          Held->has(Node::HasInherited) && !Held->has(Node::HasAddress))
        Inherited.push_back(Held);
  const Value Unknown{Make.fresh(IsElsewhere         ? Node::External
                                 : Inherited.empty() ? Node::Unknown
                                                     : Node::Derived,
                                 &site(), Inherited)};
  if (!Result || Returns.How != Passing::Object)
    return Unknown;
  if (Cell *Place = E.Memory.onlyTarget(Result);
      Place && !Place->Parent && IsElsewhere)
    Place->Root->Kind = Object::External;
  E.Memory.store(Result, Unknown);
  if (Cell *Place = E.Memory.onlyTarget(Result); Place && Target.Body)
    W.ResultsOf[Place->Root] = &Target;
  return Result;
}

} // namespace pooltidy
