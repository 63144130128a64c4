//===- World.cpp - A solution in the making -------------------------------===//

#include "threads/World.h"

using namespace llvm;

namespace pooltidy {

/// The same for a counter in each call that makes one, in the same way.
static std::optional<uint64_t> originOf(const Cell &Counter) {
  const bool IsLocal = Counter.Root->Kind == Object::Automatic;
  if (!IsLocal &&
      (Counter.Root->Kind != Object::Heap || !Counter.isNamedField()))
    return std::nullopt;
  // The highest keys are DenseSet's own.
  return mix(mix(0, IsLocal ? Counter.Root->Identity.second : Key()),
             Counter.Field) >>
         1;
}

void World::watch(Cell &Counter) {
  if (!Counter.IsCounter || std::exchange(learn(Counter).IsWatched, true))
    return;
  ++Learned;
  if (const auto Origin = originOf(Counter))
    WatchedOrigins.insert(*Origin);
}

/// The same for one part of each object of a class.
static std::optional<uint64_t> placeInClass(const Cell &Part) {
  uint64_t Hash = 0;
  for (const Cell *Outer = &Part; Outer && Outer->Root->Kind != Object::Opaque;
       Outer = Outer->holder()) {
    if (!Outer->Parent && hasOwnFields(Outer->Holds))
      return mix(Hash, Outer->Holds) >> 1;
    Hash = mix(Hash, Outer->Field);
  }
  return std::nullopt;
}

void World::generalise(const Queue &Served) {
  if (const auto Where = placeInClass(*Served.Place);
      Where && Served.Place->Field == Elements)
    QueuesByPlace.try_emplace(*Where, &Served);
}

void World::describe(Cell &Made) {
  if (const auto Where =
          Made.Field == Elements ? placeInClass(Made) : std::nullopt)
    if (const Queue *Like = QueuesByPlace.lookup(*Where);
        Like && roleOf(*Like->Place).Work) {
      Queue &Own = queueAt(Made);
      std::tie(Own.HoldsData, Own.HoldsClosures, Own.WorkerLoop, Made.Ends) =
          std::tie(Like->HoldsData, Like->HoldsClosures, Like->WorkerLoop,
                   Like->Place->Ends);
    }
  // A call that is new in this pass need not learn its own counters again.
  if (const auto Origin = originOf(Made);
      Origin && WatchedOrigins.contains(*Origin))
    Made.IsCounter = learn(Made).IsWatched = true;
  if (Made.isNamedField())
    declare(Made, Made.Field, Made.Field->Owner + "::" + Made.Field->Name);
}

void World::declare(Cell &Place, Declarable Declared, const Twine &Name) {
  if (const auto Number =
          Name.isTriviallyEmpty() ? std::nullopt : All.settingFor(Name))
    Place.Setting = {Make.integer(*Number),
                     trail(Trail::Setting, nullptr, &Place, nullptr)};
  if (All.Annotations.empty() || roleOf(Place).IsAnnotated)
    return;
  for (const Declaration &Given : All.Annotations.lookup(Declared)) {
    Annotated.emplace_back(&Place, Given);
    learn(Place).IsAnnotated = true;
  }
}

void World::markAsMeetingPlace(Cell &Place) {
  for (Cell *Outer = &Place; Outer; Outer = Outer->Parent) {
    learn(*Outer).IsMeetingPlace = true;
    learn(*Outer).HoldsPool |= roleOf(Place).Work || Place.IsCounter;
  }
}

Cell &World::tallyOf(Cell &Counted) {
  Cell &Tally = object(&Counted, Key::Tally, nullptr, Object::Static);
  Tally.Parent = &Counted;
  Tally.IsTally = Tally.IsCounter = Tally.Root->StartsAsZero = true;
  return *(learn(Counted).Tally = &Tally);
}

/// The innermost of the program's own objects around \p Place.
static Cell &ownerOf(Cell &Place) {
  return Place.Parent && !hasOwnFields(Place.Holds) ? ownerOf(*Place.Parent)
                                                    : Place;
}

void World::ruleOutAsQueue(Cell &Place) {
  Learned += !std::exchange(learn(Place).HoldsNoWork, true);
  if (std::exchange(learn(Place).Work, nullptr))
    learn(ownerOf(Place)).IsExecutor = any_of(Queues, [&](const Queue &Other) {
      return roleOf(*Other.Place).Work &&
             &ownerOf(*Other.Place) == &ownerOf(Place);
    });
}

Queue &World::queueAt(Cell &Place) {
  if (!roleOf(Place).Work) {
    learn(Place).Work = &Queues.emplace_back(Queue{.Place = &Place});
    ++Learned;
    markAsMeetingPlace(Place);
    learn(ownerOf(Place)).IsExecutor = true;
  }
  return *roleOf(Place).Work;
}

Queue &World::recognise(Cell &Place) {
  Queue &Found = queueAt(Place);
  Recognised.insert(kindOf(&Found));
  return Found;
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

Traffic &World::trafficOf(Cell &Place) {
  if (!roleOf(Place).Log)
    learn(Place).Log = std::make_unique<Traffic>();
  Traffic &Log = *roleOf(Place).Log;
  if (Log.Pass != Pass) {
    if (Log.Pass + 1 != Pass)
      Log.Now.clear();
    Log = {.Pass = Pass, .Now = {}, .Before = std::move(Log.Now), .Seen = {}};
  }
  return Log;
}

void World::beginPass(unsigned Number) {
  Pass = Number;
  Steps = WritesRead = 0;
  Activations.clear();
  StartsBySignature.clear();
  Demanded.clear();
  for (Queue &Each : Queues) {
    Each.Consumers.clear();
    Each.Tasks.clear();
  }
}

} // namespace pooltidy
