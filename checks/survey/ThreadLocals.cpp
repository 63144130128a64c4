//===- ThreadLocals.cpp - Which thread-locals can hold a task's data ------===//

#include "survey/ThreadLocals.h"

using namespace llvm;
using pooltidy::facts::Instruction;
using pooltidy::facts::Op;
using pooltidy::facts::Operand;

namespace pooltidy {

namespace {

/// Reads one function that names a thread-local.
class UseReader {
public:
  UseReader(const Function &Code, const Global &Variable)
      : Code(Code), Variable(Variable) {}

  /// Whether it may put there what depends on its caller.
  bool assigns() {
    return any_of(Code.instructions(), [&](const Instruction &Step) {
      const ArrayRef<Operand> Operands =
          Step.Operands.of(Code.Home->Facts.Operands);
      noteTest(Step, Operands);
      return &Step >= RefillEnd && writes(Step, Operands);
    });
  }

private:
  enum Source : uint8_t { None, Tested, Keyed };

  const Global *globalAt(Operand Given) const {
    return Given.What == Operand::Global ? Code.Home->global(Given.Value)
                                         : nullptr;
  }

  Source sourceOf(Operand Given) const {
    if (Given.What == Operand::Local)
      return LocalSources.lookup(Given.Value);
    return Given.What == Operand::Register ? Sources.lookup(Given.Value) : None;
  }

  /// Whether storing 0 is no reset, because it begins as another number.
  bool startsSet() const {
    const Function *Start =
        Variable.Home->function(Variable.Facts->Initialiser);
    return Start && Start->Body &&
           any_of(Start->instructions(), [&](const Instruction &Step) {
             const auto Operands =
                 Step.Operands.of(Start->Home->Facts.Operands);
             return Step.Code == Op::Store &&
                    Operands[1].What == Operand::Integer && Operands[1].Value;
           });
  }

  /// Finds the branches on what a scalar thread-local holds.
  void noteTest(const Instruction &Step, ArrayRef<Operand> Operands) {
    Source Found = None;
    for (const Operand Each : Operands)
      Found = std::max(Found, sourceOf(Each));
    if (const Global *Read =
            Step.Code == Op::Load ? globalAt(Operands[0]) : nullptr)
      Found = Read->is(facts::Global::ThreadLocal) ? Tested : None;
    if (Found && Step.Code == Op::Equal && all_of(Operands, [](Operand Each) {
          return Each.What == Operand::Register;
        }))
      Found = Keyed;
    if (Found && Step.Result)
      Sources[Step.Result] = Found;
    if (Found && Step.Code == Op::Store && Operands[0].What == Operand::Local)
      LocalSources[Operands[0].Value] = Found;
    // Callers fill in a record that they are given.
    const auto [Returned, How] = Code.result();
    const bool HasInput =
        Code.is(facts::Callee::Method) || !Code.parameters().empty() ||
        (How == facts::Passing::Reference && hasOwnFields(Returned)) ||
        (How == facts::Passing::Value && Returned &&
         hasOwnFields(Returned->element()));
    if (Step.Code == Op::If && (Found == Keyed || (Found && !HasInput)))
      RefillEnd = std::max(RefillEnd, &Step + Step.Size);
  }

  bool writes(const Instruction &Step, ArrayRef<Operand> Operands) {
    const auto IsIt = [&](Operand Each) { return globalAt(Each) == &Variable; };
    if (none_of(Operands, IsIt) || Step.Code == Op::Load)
      return false;
    if (Step.Code == Op::Store && IsIt(Operands[0]))
      return Step.Flags & Instruction::Initialise
                 ? Operands[1].What == Operand::Register
                 : Operands[1].What != Operand::Integer || Operands[1].Value ||
                       startsSet();
    // Text that is handed out is read, as a rule.
    const Type *Holds = Variable.Home->type(Variable.Facts->Type);
    return Step.Code != Op::Update &&
           !(Holds && Holds->is(facts::TypeKind::Array) &&
             Holds->element()->isScalar() &&
             (Step.Code == Op::Return || Step.Code == Op::Store ||
              (Step.Code == Op::Call && Step.Subject &&
               Code.Home->function(Step.Subject)->Body &&
               Code.Home->function(Step.Subject)
                   ->is(facts::Callee::Constructor))));
  }

  const Function &Code;
  const Global &Variable;
  SmallDenseMap<facts::Index, Source> Sources, LocalSources;
  /// Up to here, the code runs only because a cache was found wanting.
  const Instruction *RefillEnd = nullptr;
};

} // namespace

SetVector<const Global *> findTaskState(const CallGraph &Calls,
                                        const Effects &Writes) {
  SetVector<const Global *> Found;
  for (const Global *Variable : Writes.threadLocals()) {
    const Function *Start =
        Variable->Home->function(Variable->Facts->Initialiser);
    const Type *Holds = Variable->Home->type(Variable->Facts->Type);
    const bool IsPlain = Holds && (Holds->isScalar() || Holds->IsArray);
    if (any_of(Writes.usersOf(*Variable), [&](CallGraph::Vertex Each) {
          const Function &User = *Calls.functionAt(Each);
          return !(&User == Start && IsPlain) &&
                 UseReader(User, *Variable).assigns();
        }))
      Found.insert(Variable);
  }
  return Found;
}

} // namespace pooltidy
