//===- Polling.cpp - Loops that are waits ---------------------------------===//

#include "threads/Thread.h"

using namespace llvm;

namespace pooltidy {

static bool isInArray(const Cell &Place) {
  return Place.Parent && (Place.Parent->Extent || isInArray(*Place.Parent));
}

/// Whether it changes things until a count runs out, and never gives way. Such
/// loops are everywhere, and another thread may move the count too.
bool Waits::worksThrough(const Loop &Turn, ArrayRef<Term> Guards) const {
  const LoopNotes &Did = notesOn(Turn);
  const bool TestsCount = any_of(Guards, [](Term Guard) {
    return readsShared(Guard, std::mem_fn(&Cell::IsCounter));
  });
  const bool IsBusy = Turn.Back.Stamps[WorkedAt] > Turn.Began ||
                      any_of(Turn.Changes, std::mem_fn(&Loop::Change::moves));
  // An index that moves along an array reads another element each time.
  const bool Steps = any_of(Turn.Changes, [](const Loop::Change &Each) {
    bool IsFromLast = false;
    forEachSymbol(Each.Back.Known,
                  [&](Term Part) { IsFromLast |= Part == Each.Head.Known; });
    return IsFromLast && Each.moves();
  });
  const bool Scans = any_of(Guards, [&](Term Guard) {
    return readsShared(Guard, [&](const Cell &Read) {
      return Read.Parent && (Read.Parent->Extent || (Steps && isInArray(Read)));
    });
  });
  return (TestsCount || Scans) && IsBusy && !Did.Pauses && !Did.Blocks &&
         !Did.HasInnerWait && Turn.Back.Stamps[HelpedAt] < Turn.Began;
}

static bool anyReads(ArrayRef<Term> Guards,
                     function_ref<bool(const Cell &)> Matches) {
  return any_of(Guards,
                [&](Term Guard) { return readsShared(Guard, Matches); });
}

/// Whether it backs off until a count allows it to take, and does no more.
bool Waits::onlyRetries(const Loop &Turn, ArrayRef<Term> Guards) const {
  return notesOn(Turn).Pauses && Turn.Back.Stamps[HelpedAt] < Turn.Began &&
         (Self.Children.empty() ||
          Self.Children.back()->Submitted.Time < Turn.Began) &&
         none_of(
             Turn.Changes,
             [&](const Loop::Change &Each) {
               return Each.Place && Each.moves() &&
                      !notesOn(Turn).PausedFor.Test &&
                      !(Each.Place->Root->Maker == &Self &&
                        Each.Place->Root->Kind == Object::Automatic);
             }) &&
         anyReads(
             Guards,
             [&](const Cell &Read) {
               return Read.IsCounter && Read.WrittenAt > Turn.Began;
             });
}

/// Whether the flag of \p Read is free at first, and \p Guard's own test leaves
/// it taken.
bool Waits::triesToTake(const Loop &Turn, Term Guard, Term Read) const {
  const Cell &Flag = *Read->cell();
  const ArrayRef<Write> Writes = W.writesTo(Flag);
  const auto HoldsFor = [&](Term Held) {
    return Make.rewrite(Guard, Node::HasShared, [&](Term Part) {
      return Part == Read ? Held : nullptr;
    }) == Make.One;
  };
  return !Flag.IsCounter && Flag.WrittenAt >= Turn.Began && !Writes.empty() &&
         Writes.back().Time >= Turn.Began && HoldsFor(Writes.back().Stored) &&
         (roleOf(Flag).Free || !HoldsFor(Make.onEntry(Make.ownView(Read))));
}

/// The flag that the loop tries to take. Its holder has begun, so this waits
/// for no task.
Cell *Waits::spunFor(const Loop &Turn, ArrayRef<Term> Guards) {
  Cell *Found = nullptr;
  for (Term Guard : Guards)
    forEachSymbol(Guard, [&](Term Read) {
      if (!Found && Read->is(Node::Shared) && triesToTake(Turn, Guard, Read))
        Found = Read->cell();
    });
  const auto ReadsOther = [&](Term Guard) {
    return readsShared(Guard, [&](const Cell &Read) { return &Read != Found; });
  };
  // Between tries it may spin until the flag looks free.
  const auto Inner = partition_point(
      Self.Waits, [&](const Wait &Each) { return Each.Time < Turn.Began; });
  if (!Found || any_of(Guards, ReadsOther) ||
      std::any_of(Inner, Self.Waits.end(), [&](const Wait &Each) {
        return Each.What != Wait::Polls || any_of(Each.Guards, ReadsOther);
      }))
    return nullptr;
  Self.Waits.erase(Inner, Self.Waits.end());
  if (!roleOf(*Found).Free)
    W.learn(*Found).Free =
        Make.integer(W.writesTo(*Found).back().Stored == Make.Zero);
  return Found;
}

/// Whether \p Symbol may be what a call that waited in \p Turn has brought
/// back.
bool Waits::comesOfWait(const Loop &Turn, Term Symbol) const {
  const Context *Call = Symbol->context();
  if (!notesOn(Turn).HasInnerWait || !Turn.Where->contains(Call))
    return notesOn(Turn).HasInnerWait;
  while (Call != Turn.Where && Call->Parent != Turn.Where)
    Call = Call->Parent;
  return any_of(Self.Waits, [&](const Wait &Each) {
    return Each.Time > Turn.Began && Call->contains(Each.Site);
  });
}

/// Whether \p Turn steps towards an end of its own, as over a range does, even
/// if that end was not seen. Any other way out only cuts it short.
static bool stepsToOwnEnd(Terms &Make, const Loop &Turn) {
  const facts::Instruction *Header = Turn.Code + 1,
                           *Body = Header + Header->Size;
  return Turn.Code->Code == facts::Op::Loop && Turn.Test && Header->Size > 1 &&
         Body[Body->Size].Size > 1 &&
         !Turn.advance(Make, Turn.Test, [](Term Back) { return Back; })
              ->has(Node::HasShared);
}

/// Records a loop that nothing, or only another thread, can end.
void Waits::recordLongWait(const Loop &Turn) {
  const LoopNotes &Did = notesOn(Turn);
  const auto Record = [&](Wait &Made) {
    if (!isFetching(Turn.Back))
      recordWait(std::move(Made));
  };

  Wait Made{{Turn.Where, W.tick(), Turn.Head.Assumed}};
  Made.Began = Turn.Began;
  Made.FirstTerm = Turn.FirstTerm;
  Made.Works = Turn.Back.Stamps[WorkedAt] > Turn.Began;
  Made.HasInnerWait = Did.HasInnerWait || Did.Blocks;
  Made.PerThread = Turn.Head.PerThread;
  if (Turn.IsCounted || (Did.Blocks && !Made.Works))
    return;
  if (!Turn.HasExit) {
    Made.What = Wait::Endless;
    if (!Turn.CanExit ||
        ((Did.Sleeps || (Did.Pauses && Made.Works)) && !Did.Blocks &&
         !Self.isBlindBetween(0, Activation::Never) && !W.IsLibrary))
      Record(Made);
    return;
  }
  if (stepsToOwnEnd(Make, Turn))
    return;
  Made.What = Wait::Polls;
  // It may give up a lock while it sleeps.
  if (Did.Pauses && !Made.Works)
    Made.PerThread = Did.PausedWith;
  else if (Did.Pauses)
    Made.PerThread.merge(
        Did.PausedWith, UINT32_MAX, [&](uint32_t Id, Value Held, Value Paused) {
          const Cell &Place = W.cell(Id);
          return Place.IsTally && roleOf(*Place.Parent).IsMutex && !Paused
                     ? Paused
                     : Held;
        });
  // A loop that only moves a pointer along is a walk, not a wait.
  const bool FollowsLinks =
      any_of(factsSince(Turn.Back.Assumed, Turn.Head.Assumed), [&](Term Fact) {
        return readsShared(
            Turn.advance(Make, Fact, [](Term Back) { return Back; }), isLink);
      });
  if (((!Did.Pauses && !Made.HasInnerWait) || FollowsLinks) &&
      any_of(Turn.Changes, [](const Loop::Change &Each) {
        return Each.moves() &&
               (Each.Back.Known->Traits | Each.Head.Known->Traits) &
                   Node::HasAddress;
      }))
    return;
  for (Term Fact : factsSince(Turn.Back.Assumed, Turn.Head.Assumed)) {
    // Periodic work is not meant to end by failing.
    if (Made.Works && Did.Sleeps && is_contained(Did.Successes, Fact))
      continue;
    // A test of what the last iteration read is a test of that read.
    Fact = Turn.advance(Make, Fact, [](Term Back) { return Back; });
    bool GivesUp = false;
    forEachSymbol(Fact, [&](Term Symbol) {
      GivesUp |= !Symbol->is(Node::Shared) && !Turn.isInvariant(Symbol) &&
                 (Turn.isCarried(Symbol) || !comesOfWait(Turn, Symbol));
    });
    if (GivesUp)
      return;
    if (Fact->has(Node::HasShared))
      Made.Guards.push_back(Fact);
  }
  restate(Made.Guards, Did.PausedFor);
  SpinLock = spunFor(Turn, Made.Guards);
  Made.Works &= !onlyRetries(Turn, Made.Guards);
  // A busy loop that never pauses, and ends by a container's size is a walk.
  const auto IsIterator = [&](const Loop::Change &Each) {
    return Each.Place && Each.moves() &&
           Each.Place->Root->Kind == Object::Automatic &&
           Each.Place->Root->Maker == &Self;
  };
  const bool EndsBySize = !anyReads(
      Made.Guards, [&](const Cell &Read) { return Read.Field != W.Size; });
  // Until the next pass, the tests take a new iterator for a constant.
  const bool HasNewIterator =
      any_of(Turn.Changes, [&](const Loop::Change &Each) {
        return IsIterator(Each) && !Turn.isCarried(Each.Head.Known);
      });
  const bool Walks =
      !Did.Pauses && !Made.HasInnerWait &&
      (HasNewIterator ||
       (EndsBySize && (Made.Works || any_of(Turn.Changes, IsIterator))));
  if (Made.Guards.empty() || SpinLock || Walks ||
      worksThrough(Turn, Made.Guards))
    return;
  Made.Tries =
      !Made.HasInnerWait && Turn.Back.Stamps[HelpedAt] < Turn.Began &&
      anyReads(
          Made.Guards,
          [&](const Cell &Read) { return Read.WrittenAt > Turn.Began; });
  if (!Made.Works)
    watchCounters(Turn);
  Record(Made);
}

} // namespace pooltidy
