//===- Skipping.cpp - The effects of a call that is not followed ----------===//

#include "solve/Interpreter.h"

using namespace llvm;
using pooltidy::facts::Callee;
using pooltidy::facts::Passing;

namespace pooltidy {

/// Makes the scalars at \p Pointer unknown. Each remembers what it was, which
/// is how a default survives the reading of a configuration file.
void Interpreter::forget(Value Pointer, bool WithFields, bool IsExternal) {
  auto Forget = [&](Target Each) {
    Cell &Place = *Each.Place;
    if (Place.Holds && !Place.Holds->isScalar() &&
        !Place.Holds->has(facts::Type::Sealed))
      return;
    const Value Old = ownValue(Place);
    const Node::Kind What = Place.isThreadLocal() ? Node::Derived
                            : IsExternal          ? Node::External
                                                  : Node::Unknown;
    if (!Old.Known->has(Node::HasAddress))
      write(Each, {Make.fresh(What, &site(&Place), {Old.Known}), Old.From},
            nullptr);
  };
  for (const Target Each : targets(Pointer)) {
    Forget(Each);
    for (Cell *Part : to_vector<8>(Each.Place->Children))
      if (Part->Field != All.Elements &&
          (WithFields || Part->Field == All.Size))
        Forget({Part, Each.Gate});
  }
}

/// A function that was stepped over may have assigned any field that is ever
/// assigned. That is no news to other threads, or it would have been followed.
void Interpreter::forgetFields(Cell &Object) {
  for (Cell *Part : Object.Children) {
    ++W.Steps;
    if (!Part->isNamedField() || Part->Log || Part->isThreadLocal())
      continue;
    forgetFields(*Part);
    Part->MayHoldMore |= Part->Field->IsReassigned;
    const Value Old = Part->Field->IsReassigned ? ownValue(*Part) : Value{};
    if (Old && (Old.Known->is(Node::Integer) || Old.Known->is(Node::String)) &&
        !Part->IsCounter)
      setOwnValue(
          *Part,
          {Make.fresh(Node::Unknown, &site(Part), {Old.Known}), Old.From}, Now);
  }
}

void Interpreter::escape(Cell &Place, unsigned Depth) {
  ++W.Steps;
  Place.HasEscaped = true;
  for (Cell *Part : to_vector<8>(Place.Children))
    escape(*Part, Depth);
  if (const Value Held = Now.Memory.get(Place.Id);
      Held && Depth && Held.Known->has(Node::HasAddress))
    for (const Target Each : targets(Held))
      if (!Each.Place->contains(&Place))
        escape(*Each.Place, Depth - 1);
}

Value Interpreter::skip(Function &Target, Value Result, Value This,
                        Arguments Given) {
  trace("skips " + Target.Name, This);
  const bool IsMissing = !Target.Body && !Target.is(Callee::Sealed);
  // The rest of the program may define it, and then it could do anything.
  const bool IsElsewhere =
      IsMissing && (Target.IsAmbiguous ||
                    (All.Options.Partial && !Target.is(Callee::System)));
  if (IsElsewhere || All.Calls[Target].isRelevant())
    Self.BlindAt.push_back(W.tick());
  if (!Target.is(Callee::Sealed))
    Now.WorkedAt = W.tick();

  SmallVector<Argument, 4> Passed(Given);
  if (This)
    Passed.push_back({This, Target.owner(),
                      Target.is(Callee::Const) ? Passing::ConstReference
                                               : Passing::Reference});
  for (const Argument &Each : Passed) {
    const bool IsPointer =
        Each.How != Passing::Value || Each.Given.Known->has(Node::HasAddress);
    const bool MayWrite =
        Each.How == Passing::Reference || Each.How == Passing::Value;
    if (Each.How == Passing::Value)
      use(Each.Given);
    if (IsMissing && !IsElsewhere && Each.Given != This && isCallable(Each.Of))
      startCallback(placeOf(Each, &Each));
    if (!IsPointer)
      continue;
    for (const auto Place : targets(Each.Given)) {
      if (!MayWrite)
        useObject(*Place.Place);
      else if (Target.Body && !Target.is(Callee::Destructor))
        forgetFields(*Place.Place);
      if (IsElsewhere)
        escape(*Place.Place, 3);
    }
    if (MayWrite && !Target.is(Callee::Destructor))
      forget(Each.Given, IsMissing, IsElsewhere);
  }
  if (Target.is(Callee::NoReturn))
    Now = {};
  const Parameter Returns = Target.result();
  if (This && Returns.How == Passing::Reference && Returns.Of == Target.owner())
    return This;
  const Value Unknown{
      Make.fresh(IsElsewhere ? Node::External : Node::Unknown, &site())};
  if (!Result || Returns.How != Passing::Object)
    return Unknown;
  if (Cell *Place = onlyTarget(Result); Place && !Place->Parent && IsElsewhere)
    Place->Root->Kind = Object::External;
  store(Result, Unknown);
  return Result;
}

} // namespace pooltidy
