//===- Effects.cpp - What each function may write -------------------------===//

#include "survey/Effects.h"

using namespace llvm;
using pooltidy::facts::Callee;
using pooltidy::facts::Instruction;
using pooltidy::facts::Op;
using pooltidy::facts::Operand;
using pooltidy::facts::Passing;

namespace pooltidy {

Effects::Effects(const CallGraph &Calls, const ModelledCalls &Models)
    : Calls(Calls), Models(Models) {
  for (CallGraph::Vertex Each = 1; Each < Calls.size(); ++Each)
    if (Function *Code = Calls.functionAt(Each))
      scan(*Code);
}

/// Whether a library's method changes its object, and does not only lead in.
static bool changesObject(const Function &Called, const ModelledCall &Does) {
  using enum models::Primitive;
  if (Called.is(Callee::Const))
    return false;
  // A proxy for an element is written through.
  if (const Type *Proxy = Called.result().Of;
      Proxy && Called.result().How == Passing::Object && Proxy->IsReference)
    return true;
  if (Called.Model)
    return Does.Assigns || Does.puts() || Does.takes() ||
           Does.uses(Fill, Clear, Construct, Move, Lock);
  const auto [Of, How] = Called.result();
  return !Called.is(Callee::Sealed) || How == Passing::None ||
         How == Passing::Value || Of == Called.owner();
}

void Effects::forEachWrite(
    const Function &Code, const Addresses &Places, const Instruction &Step,
    function_ref<void(Addresses::Place, bool)> Visit) const {
  const ArrayRef<Operand> Operands =
      Step.Operands.of(Code.Home->Facts.Operands);
  const auto Write = [&](Operand To, bool IsFirst = false) {
    for (const Addresses::Place Place : {Places[To], Places.otherwise(To)})
      if (Place.In)
        Visit(Place, IsFirst || (Place.IsOwn && Code.is(Callee::Constructor)));
  };
  switch (Step.Code) {
  case Op::Store:
  case Op::Update:
    return Write(Operands[0], Step.Flags & Instruction::Initialise);
  case Op::Zero:
  case Op::CopyObject:
    return Write(Operands[0], !(Step.Flags & Instruction::Assign));
  case Op::Return:
    // Whoever is given the address may write to it.
    if (!Operands.empty() && Code.result().How != Passing::ConstReference &&
        !hasOwnFields(Places[Operands[0]].Holds) &&
        !isa_and_present<const Type *>(Places[Operands[0]].In))
      Write(Operands[0]);
    return;
  case Op::Call:
    break;
  default:
    return;
  }
  const Function *Called = Code.Home->function(Step.Subject);
  if (!Called || Called->is(Callee::Destructor))
    return;
  const bool IsRead =
      !Called->Model && (Called->Body || Step.Flags & Instruction::Virtual);
  if (Called->is(Callee::Constructor) ||
      (!IsRead && Called->is(Callee::Method) &&
       changesObject(*Called, Models[*Called])))
    Write(Operands[1], Called->is(Callee::Constructor));
  for (auto [Given, Wanted] :
       zip(Operands.drop_front(2), Called->parameters())) {
    const Addresses::Place Place = Places[Given];
    const bool MayWrite = Wanted.How == Passing::Reference ||
                          (Wanted.How == Passing::Value &&
                           (!isa_and_present<const Type *>(Place.In) ||
                            (Place.IsArgument && hasOwnFields(Place.Holds) &&
                             Place.Holds->has(facts::Type::TrivialCopy))));
    if (MayWrite && !(IsRead && hasOwnFields(Place.Holds)))
      Write(Given);
  }
  if (Called->Name.contains("scanf"))
    for (const Operand Given :
         drop_begin(Operands,
                    std::min(Operands.size(), 2 + Called->parameters().size())))
      Write(Given);
}

/// Functions are scanned one after another.
static void addOnce(SmallVectorImpl<CallGraph::Vertex> &List,
                    CallGraph::Vertex Scanned) {
  if (List.empty() || List.back() != Scanned)
    List.push_back(Scanned);
}

/// \p Parts has the registers that lead into each variable.
void Effects::noteVariables(
    Function &Code, const Instruction &Step,
    SmallDenseMap<facts::Index, const Global *> &Parts) {
  for (auto [Position, Each] :
       enumerate(Step.Operands.of(Code.Home->Facts.Operands))) {
    const Global *Variable =
        Each.What == Operand::Global     ? Code.Home->global(Each.Value)
        : Each.What == Operand::Register ? Parts.lookup(Each.Value)
                                         : nullptr;
    if (!Variable || (Step.Code == Op::Update && Position == 0))
      continue;
    if (Step.Code == Op::Field) {
      Parts[Step.Result] = Variable;
      continue;
    }
    addOnce(ByRegion[Variable].Users, Calls[Code]);
    if (Variable->is(facts::Global::ThreadLocal) && Step.Code != Op::Load)
      ThreadLocals.insert(Variable);
  }
}

static void addUse(SmallVectorImpl<Effects::Use> &Uses, Effects::Use Found) {
  for (const Effects::Use Known : reverse(Uses)) {
    if (Known == Found)
      return;
    if (Known.By != Found.By)
      break;
  }
  Uses.push_back(Found);
}

void Effects::noteObjects(Function &Code, const Addresses &Places,
                          const Instruction &Call) {
  const ArrayRef<Operand> Operands =
      Call.Operands.of(Code.Home->Facts.Operands);
  for (const Function *Target : Calls.namedBy(Code, Call)) {
    const CallGraph::Vertex Callee = Calls[*Target];
    const auto Note = [&](facts::Index Register, Operand Passed,
                          const Type *Of) {
      if (Callee && hasOwnFields(Of))
        addUse(Given[{Callee, Register}], {Calls[Code], Places[Passed].At});
    };
    if (Target->is(Callee::Method))
      Note(facts::Function::This, Operands[1], Target->owner());
    facts::Index Register = facts::Function::FirstArgument;
    for (auto [Passed, Wanted] :
         zip(Operands.drop_front(2), Target->parameters()))
      Note(Register++, Passed,
           Wanted.How == Passing::Value && Wanted.Of ? Wanted.Of->element()
                                                     : Wanted.Of);
  }
}

/// Assigning a record assigns the pointers in it, which may lead to a pool.
void Effects::noteCopied(Use Copy, const Type &Record) {
  for (const Type *Parent : Record.bases())
    if (hasOwnFields(Parent))
      noteCopied(Copy, *Parent);
  for (const Field Each : Record.fields())
    if (hasOwnFields(Each.Holds))
      noteCopied({Copy.By, {.What = Base::Member, .Field = Each.Id}},
                 *Each.Holds);
    else if (isPointer(Each.Holds) || isCallable(Each.Holds))
      noteWrite(Each.Id, Copy);
}

void Effects::noteWrite(Region Place, Use Write) {
  Accesses &Known = ByRegion[Place];
  addOnce(Known.Writers, Write.By);
  addUse(Known.Writes, Write);
}

void Effects::scan(Function &Code) {
  const Addresses Places(Code);
  const CallGraph::Vertex Own = Calls[Code];
  SmallDenseMap<facts::Index, const Global *> Parts;
  for (const Instruction &Step : Code.instructions()) {
    noteVariables(Code, Step, Parts);
    if (Step.Code == Op::Call)
      noteObjects(Code, Places, Step);
    forEachWrite(Code, Places, Step, [&](Addresses::Place To, bool IsFirst) {
      // The solver sees for itself what a call is given.
      if (To.IsLocal ||
          (To.IsArgument && !isFlag(To.Holds) && !hasOwnFields(To.Holds)))
        return;
      if (IsFirst)
        return addOnce(ByRegion[To.In].Builders, Own);
      noteWrite(To.In, {Own, To.Of});
      if (Step.Code == Op::CopyObject && hasOwnFields(To.Holds))
        noteCopied({Own, To.At}, *To.Holds);
    });
  }
}

const Effects::Accesses &Effects::find(Region Place) const {
  static const Accesses None;
  const auto *Found = ByRegion.find(Place);
  return Found == ByRegion.end() ? None : Found->second;
}

ArrayRef<Effects::Use> Effects::givenTo(CallGraph::Vertex Callee,
                                        facts::Index Register) const {
  const auto Found = Given.find({Callee, Register});
  return Found == Given.end() ? ArrayRef<Use>() : Found->second;
}

const CallGraph::Set *Effects::changersOf(Region Place) const {
  const Accesses &Known = find(Place);
  if (!Known.Changers && !Known.Writers.empty())
    Known.Changers = std::make_unique<CallGraph::Set>(
        Calls.reaching(Known.Writers, CallGraph::Hands));
  return Known.Changers.get();
}

void Effects::forEachRegion(function_ref<void(Region)> Visit) const {
  for (const Region Each : make_first_range(ByRegion))
    Visit(Each);
}

} // namespace pooltidy
