//===- World.cpp - Everything that one run of a program involves ----------===//

#include "solve/World.h"

using namespace llvm;
using pooltidy::facts::Op;

namespace pooltidy {

static const void *subjectOf(Module &Home, const facts::Annotation &Given) {
  switch (Given.On) {
  case facts::Annotation::OnField:
    return Home.field(Given.Subject).Id;
  case facts::Annotation::OnGlobal:
    return Home.global(Given.Subject);
  case facts::Annotation::OnLocal:
    return &Home.Facts.Locals[Given.Subject];
  case facts::Annotation::OnFunction:
    return Home.function(Given.Subject);
  case facts::Annotation::OnOther:
    break;
  }
  return nullptr;
}

Universe::Universe(Program &Whole, const AnalysisOptions &Options)
    : Whole(Whole), Options(Options), Calls(Whole),
      Elements(Whole.fieldName("", "elements")),
      Size(Whole.fieldName("", "size")), Tally(Whole.fieldName("", "(tally)")),
      AnyElement(Whole.fieldName("", "(any)")),
      Owners(Whole.fieldName("", "owners")) {
  for (Module *Home : Whole.modules())
    for (const facts::Annotation &Given : Home->Facts.Annotations) {
      const Declaration Added{Home, &Given};
      auto &Known = Annotations[subjectOf(*Home, Given)];
      if (none_of(Known, [&](const Declaration &Other) {
            return Other.name() == Added.name() &&
                   Other.position() == Added.position();
          }))
        Known.push_back(Added);
    }
}

std::optional<int> Universe::settingFor(const Twine &QualifiedName) const {
  if (Options.Sizes.empty())
    return std::nullopt;
  const std::string Full = ("::" + QualifiedName).str();
  for (const auto &[Name, Number] : Options.Sizes)
    if (StringRef(Full).ends_with("::" + Name))
      return Number;
  return std::nullopt;
}

const Plan &Universe::planOf(Function &Code) {
  std::unique_ptr<Plan> &Slot = Plans[&Code];
  if (Slot)
    return *Slot;
  Slot = std::make_unique<Plan>();
  const facts::Unit &Facts = Code.Home->Facts;
  Slot->Registers = std::max<unsigned>(Code.Body->Registers,
                                       facts::Function::FirstArgument +
                                           Code.Declared->Parameters.Size);
  // A scalar whose address goes nowhere needs no cell.
  for (const facts::Local &Each : Code.Body->Locals.of(Facts.Locals))
    Slot->RegisterOf.push_back(Facts.Types[Each.Type].Kind <=
                                   facts::TypeKind::Pointer &&
                               !Annotations.contains(&Each));
  for (const facts::Instruction &Step : Code.instructions()) {
    Slot->Branches += Step.Code == Op::If;
    const bool IsAccess =
        is_contained({Op::Load, Op::Store, Op::Update}, Step.Code);
    for (auto [Position, Each] : enumerate(Step.Operands.of(Facts.Operands)))
      if (Each.What == facts::Operand::Local && !(IsAccess && Position == 0))
        Slot->RegisterOf[Each.Value] = 0;
  }
  for (facts::Index &Register : Slot->RegisterOf)
    Register = Register ? Slot->Registers++ : 0;
  return *Slot;
}

World::World(Universe &Shared) : All(Shared) {}

Context &World::context(Context &Parent, Context::Kind What, Function *In,
                        const facts::Instruction *At, Function *Callee,
                        const void *Which) {
  Context *&Slot = ContextsByKey.find(
      mix(mix(mix(mix(What, &Parent), At), Callee), Which),
      [&](const Context &Other) {
        return Other.Parent == &Parent && Other.What == What &&
               Other.At == At && Other.Callee == Callee && Other.Which == Which;
      });
  if (Slot)
    return *Slot;
  Slot = &Contexts.emplace_back(Context{.Parent = &Parent,
                                        .What = What,
                                        .Depth = Parent.Depth + 1,
                                        .In = In,
                                        .At = At,
                                        .Callee = Callee,
                                        .Which = Which,
                                        .InnerLoop = Parent.InnerLoop});
  if (What == Context::Loop) {
    Slot->InnerLoop = Slot;
    Slot->Facts = std::make_unique<LoopFacts>();
  }
  return *Slot;
}

Cell &World::makeCell(Cell *Parent, Object *Root, Type *Holds) {
  Cell &Made = Cells.emplace_back(
      Cell{.Id = uint32_t(Cells.size()), .Parent = Parent, .Root = Root});
  setType(Made, Holds);
  return Made;
}

void World::setType(Cell &Place, Type *Holds) {
  Place.Holds = Holds;
  Place.Extent = nullptr;
  if (Holds && Holds->IsArray) {
    Place.Extent = Holds->Facts->Count ? Make.integer(Holds->Facts->Count)
                                       : Make.unknown();
    Place.ElementType = Holds->element();
  }
}

Cell &World::object(const void *Made, const void *Key, Type *Holds,
                    Object::Storage Kind) {
  Cell *&Slot = Objects.find(mix(mix(0, Made), Key), [&](const Cell &Other) {
    return Other.Root->Identity == std::pair(Made, Key);
  });
  if (!Slot)
    Slot = &makeCell(nullptr,
                     new (Arena) Object{
                         .Kind = Kind, .Made = &Root, .Identity = {Made, Key}},
                     Holds);
  return *Slot;
}

void World::annotate(Cell &Place, const void *Declared) {
  if (Place.IsAnnotated)
    return;
  for (const Declaration &Given : All.Annotations.lookup(Declared)) {
    Annotated.emplace_back(&Place, Given);
    Place.IsAnnotated = true;
  }
}

Cell &World::child(Cell &Parent, const FieldName *Name, Type *Holds) {
  for (Cell *Known : Parent.Children)
    if (Known->Field == Name) {
      if (!Known->Holds && Holds)
        setType(*Known, Holds);
      return *Known;
    }
  Cell &Made = makeCell(&Parent, Parent.Root, Holds);
  Made.Field = Name;
  Made.IsSummary = Parent.IsSummary || Name == All.AnyElement;
  Parent.Children.push_back(&Made);
  if (Made.isNamedField()) {
    annotate(Made, Name);
    if (const auto Number = All.settingFor(Name->Owner + "::" + Name->Name))
      Made.Setting = {Make.integer(*Number),
                      trail(Trail::Setting, nullptr, &Made, nullptr)};
  }
  return Made;
}

Cell &World::child(Cell &Parent, unsigned Position, Type *Holds) {
  while (Positions.size() <= Position)
    Positions.push_back(All.Whole.fieldName(
        "", All.Whole.intern(std::to_string(Positions.size()))));
  return child(Parent, Positions[Position], Holds);
}

Cell &World::tallyOf(Cell &Counted) {
  Cell &Tally = object(&Counted, All.Tally, nullptr, Object::Static);
  Tally.Parent = &Counted;
  Tally.IsTally = Tally.IsCounter = Tally.Root->StartsAsZero = true;
  return Tally;
}

Queue &World::queueAt(Cell &Place) {
  if (!Place.Work) {
    Place.Work = &Queues.emplace_back(Queue{.Place = &Place});
    ++Learned;
  }
  return *Place.Work;
}

Activation &World::activation(Context &Start) {
  Activation *&Slot = ActivationsByStart[&Start];
  if (!Slot)
    Slot = &AllActivations.emplace_back();
  if (Slot->Pass != Pass) {
    *Slot = {.Start = &Start,
             .JoinSite = Slot->JoinSite,
             .Pass = Pass,
             .Number = uint32_t(Activations.size())};
    Activations.push_back(Slot);
  }
  return *Slot;
}

const Path *World::extend(const Path *Before, Term Fact, uint32_t Time) {
  noteAssumed(Fact);
  return new (Arena) Path{Before, Fact, Before ? Before->Depth + 1 : 1, Time};
}

const Trail *World::trail(Trail::Kind What, const Trail *Before, Cell *Place,
                          Context *Site) {
  auto *Made = new (Arena)
      Trail{What, tick(), Before, Place, Site, Before ? Before->Mark : nullptr};
  if (What == Trail::Taken || What == Trail::Pinned)
    Made->Mark = Made;
  return Made;
}

const Trail *World::marked(const Trail *Steps, const Trail *Mark) {
  if (!Steps)
    return Mark;
  auto *Made = new (Arena) Trail(*Steps);
  Made->Mark = Mark;
  return Made;
}

Traffic &World::trafficOf(Cell &Place) const {
  if (!Place.Log)
    Place.Log = std::make_unique<Traffic>();
  Traffic &Log = *Place.Log;
  if (Log.Pass != Pass) {
    if (Log.Pass + 1 != Pass)
      Log.Now.clear();
    Log = {.Pass = Pass, .Now = {}, .Before = std::move(Log.Now), .Seen = {}};
  }
  return Log;
}

void World::beginPass() {
  Pass = ++All.Passes;
  Steps = 0;
  Activations.clear();
  StartsBySignature.clear();
  for (Record &Each : make_second_range(Records))
    Each = {Each.HadEffect};
  for (Queue &Each : Queues) {
    Each.Consumers.clear();
    Each.Tasks.clear();
  }
}

bool isRepeatedFor(const Activation &Of, const Object &Shared) {
  const Context *Loop = Of.Start->InnerLoop;
  return Loop && !Loop->contains(Shared.Made);
}

} // namespace pooltidy
