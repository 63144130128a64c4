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
    : Whole(Whole), Options(Options), Map(Whole),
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
  for (const auto &[Subject, All] : Annotations) {
    const auto &[Home, Given] = All.front();
    if (Given->On == facts::Annotation::OnField)
      append_range(Declared,
                   Map.Writes.initialisersOf(Home->field(Given->Subject).Id));
    else if (Given->On == facts::Annotation::OnGlobal)
      append_range(Declared, Map.Writes.usersOf(*Home->global(Given->Subject)));
    else if (Given->On == facts::Annotation::OnFunction)
      Declared.push_back(Map.Calls[*Home->function(Given->Subject)]);
    else if (Given->On == facts::Annotation::OnLocal)
      for (const facts::Function &Body : Home->Facts.Functions)
        if (Given->Subject - Body.Locals.Begin < Body.Locals.Size)
          Declared.push_back(Map.Calls[*Home->function(Body.Callee)]);
  }
  for (const WaitSite &Each : Map.Waits)
    WaitAt[Each.At] = &Each;
}

bool Universe::mayTouch(const Gap &Missed, const Cell &Place) const {
  const Global *Variable = Place.Root->outermost().Variable;
  if (Variable && !Users.contains(Variable))
    Users[Variable] =
        Map.Calls.reaching(Map.Writes.usersOf(*Variable), CallGraph::Calls);
  return Missed.Targets.empty() ||
         any_of(Missed.Targets, [&](const Function *Target) {
           return Variable ? Users[Variable].test(Map.Calls[*Target])
                           : Map.mayUseThreadLocal(*Target);
         });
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

World::World(Universe &Shared, Query &Asked, bool IsLibrary)
    : All(Shared), Asked(Asked), IsLibrary(IsLibrary), Unseen(Shared.Map) {}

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
  if (!Slot) {
    Slot = &makeCell(nullptr,
                     new (Arena) Object{
                         .Kind = Kind, .Made = &Root, .Identity = {Made, Key}},
                     Holds);
    watchLikeOthers(*Slot);
  }
  return *Slot;
}

/// The same for a counter in each call that makes one, in the same way.
static std::optional<std::pair<const void *, const FieldName *>>
originOf(const Cell &Counter) {
  if (Counter.Root->Kind == Object::Automatic)
    return {{Counter.Root->Identity.second, Counter.Field}};
  if (Counter.Root->Kind == Object::Heap && Counter.isNamedField())
    return {{nullptr, Counter.Field}};
  return std::nullopt;
}

void World::watch(Cell &Counter) {
  if (!Counter.IsCounter || std::exchange(Counter.IsWatched, true))
    return;
  ++Learned;
  if (const auto Origin = originOf(Counter))
    WatchedOrigins.insert(*Origin);
}

/// A call that is new in this pass need not learn its own counters again.
void World::watchLikeOthers(Cell &Made) {
  if (const auto Origin = originOf(Made);
      Origin && WatchedOrigins.contains(*Origin))
    Made.IsCounter = Made.IsWatched = true;
}

void World::annotate(Cell &Place, const void *Declared) {
  if (Place.IsAnnotated)
    return;
  for (const Declaration &Given : All.Annotations.lookup(Declared)) {
    Annotated.emplace_back(&Place, Given);
    Place.IsAnnotated = true;
  }
}

/// Captures have no owner's name, so their closure tells them apart.
static std::pair<const FieldName *, const Type *> fieldOf(const Cell &Place) {
  return {Place.Field, Place.isCapture() ? Place.Parent->Holds : Place.Holds};
}

ArrayRef<Cell *> World::peersOf(const Cell &Lost) {
  Peers &Known = ByField[fieldOf(Lost)];
  const std::pair Now(Pass, Known.All.size());
  if (std::exchange(Known.AliveAsOf, Now) == Now)
    return Known.Alive;
  Known.Alive.clear();
  copy_if(Known.All, std::back_inserter(Known.Alive), [&](const Cell *Each) {
    const Object &Owner = *Each->Root;
    return (Owner.Birth > LastPassBegan && Owner.Birth != UINT32_MAX) ||
           Owner.Variable ||
           (Owner.InitialisedInPass && Owner.InitialisedInPass + 1 >= Pass);
  });
  return Known.Alive;
}

void World::noteEntered(const Function &Code, ArrayRef<Argument> Given,
                        const Context &Call, bool IsCertain) {
  const auto [Known, IsFirst] = Entered.try_emplace(&Code);
  Entries &How = Known->second;
  How.IsCertain |= IsCertain;
  How.IsOnOwnObject |= !Call.Receiver || !Call.Receiver->Root->IsStandIn;
  How.IsRepeated |= Call.InnerLoop != nullptr;
  if (IsFirst)
    for (const Argument &Each : Given)
      How.Numbers.push_back(
          Each.Given.Known->is(Node::Integer) ? Each.Given.Known : nullptr);
  for (auto [Number, Each] : zip(How.Numbers, Given))
    Number = Number == Each.Given.Known ? Number : nullptr;
}

void World::track(Cell &Place) {
  forEachRegion(Place, [&](Region Within, Cell &Part) {
    // Whatever writes through any pointer to a number is too much to follow.
    if (isa<const Type *>(Within)
            ? isFlag(Part.Holds)
            : &Part == &Place || !hasOwnFields(Part.Holds))
      Asked.track(Within);
  });
}

bool World::claimGuess(const Function &Target) {
  return !ReachedBefore.contains(&Target) && !Entered.contains(&Target) &&
         Guessed.insert(&Target).second;
}

void World::forEachCall(function_ref<void(const Context &)> Visit) const {
  for (const Context &Each : Contexts)
    if (Each.What == Context::Call)
      Visit(Each);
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
  watchLikeOthers(Made);
  if (Parent.Root->Kind != Object::Opaque &&
      (Made.isNamedField() || Made.isCapture()))
    ByField[fieldOf(Made)].All.push_back(&Made);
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
    Place.markAsMeetingPlace();
    Cell *Owner = &Place;
    while (Owner->Parent && !hasOwnFields(Owner->Holds))
      Owner = Owner->Parent;
    Owner->IsExecutor = true;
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
             .WaitedBefore = !Slot->Waits.empty(),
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
  LastPassBegan = std::exchange(PassBegan, tick());
  Unseen.beginPass();
  Calls.emplace(*this);
  ReachedBefore.clear();
  for (const auto &[Code, How] : Entered)
    if (How.IsCertain)
      ReachedBefore.insert(Code);
  Entered.clear();
  Guessed.clear();
  Dispatched.clear();
  for (const auto &[Test, Filled] : make_first_range(LazyStarts)) {
    Filled->Log.reset();
    if (Filled->MadeInPass)
      Filled->Initial = {};
  }
  for (Queue &Each : Queues) {
    Each.Consumers.clear();
    Each.Tasks.clear();
  }
}

const void *kindOf(const Queue *Work) {
  if (!Work)
    return nullptr;
  for (const Cell *Part = Work->Place; Part->Parent; Part = Part->Parent)
    if (Part->isNamedField())
      return Part->Field;
  const Object &Root = *Work->Place->Root;
  if (Root.Variable || !Work->Place->Holds)
    return Root.Variable ? Root.Variable : Root.Identity.second;
  return Work->Place->Holds;
}

std::optional<Channel> channelOf(const Queue &Found) {
  std::optional<Channel> Innermost;
  if (!Found.IsModelled && !Found.Consumers.empty())
    forEachRegion(*Found.Place, [&](Region Within, Cell &Part) {
      if (!Innermost)
        Innermost = {Within, innermost(Part.Holds), /*IsQueue=*/true};
    });
  return Innermost;
}

bool isRepeatedFor(const Activation &Of, const Object &Shared) {
  const Context *Loop = Of.Start->InnerLoop;
  return Loop && !Loop->contains(Shared.Made);
}

} // namespace pooltidy
