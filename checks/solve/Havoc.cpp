//===- Havoc.cpp - What code that was not entered may have changed --------===//
//
// A call that is not entered changes nothing at once. It is remembered, and a
// later read asks the survey whether that call may write the cell's region.
//
//===----------------------------------------------------------------------===//

#include "solve/Exploration.h"

using namespace llvm;

namespace pooltidy {

void UnseenCalls::add(const Function &Skipped, const Activation *By) {
  const auto [Entry, IsNew] =
      Now.SkippedBy.try_emplace(Whole.Calls[Skipped], By);
  if (Entry->second != By)
    Entry->second = nullptr;
}

void UnseenCalls::beginPass() {
  Before = std::exchange(Now, Pass());
  Changers.clear();
}

bool UnseenCalls::mayChange(Region Place, const Activation &Reader) {
  const auto [Known, IsNew] = Changers.try_emplace(Place);
  std::optional<const Activation *> &Only = Known->second;
  if (IsNew && Before.Blind.contains(Place))
    Only = nullptr;
  else if (IsNew)
    for (const auto [Skipped, By] : Before.SkippedBy)
      if (Whole.Writes.changersOf(Place)->test(Skipped))
        Only = !Only || *Only == By ? By : nullptr;
  return Only && *Only != &Reader;
}

void Havoc::noteUnseen(ArrayRef<Function *> Skipped) {
  for (const Function *Each : Skipped)
    if (const CallGraph::Vertex Callee = All.Map.Calls[*Each]) {
      Skips.push_back({Callee, W.tick()});
      // In a loop it may precede what comes before it.
      W.Unseen.add(*Each, E.OpenLoops.empty() ? &Self : nullptr);
    }
  if (!Skipped.empty() && F->At)
    W.SkippedAt[F->At] = Skipped.front();
}

void Havoc::wrote(Cell &Place, Value Given, Term Step, Term) {
  // A static owner outlasts the tasks, however the count has been followed.
  if (Place.Root->Variable && Given.Known->is(Node::Address) && Place.Holds &&
      Place.Holds->Name.ends_with("::shared_ptr"))
    W.learn(*Given.Known->cell()->Root->Top).MayBeKept = true;
  if (!Step && Place.isNamedField() && Place.Root->Kind == Object::Opaque &&
      !isFetching(Now))
    W.Unseen.addWrite(Place.Field);
}

uint32_t Havoc::lastChange(Region Within, const Cell &Place, bool IsTracked) {
  const CallGraph::Set *Changers = W.All.Map.Writes.changersOf(Within);
  if (!Changers)
    return 0;
  Cursor &Own = Cursors[Within];
  for (const Skip Each : reverse(ArrayRef(Skips).drop_front(Own.Searched)))
    if (Changers->test(Each.Callee)) {
      Own.Time = Each.Time;
      break;
    }
  Own.Searched = Skips.size();
  if (IsTracked)
    return Own.Time;
  // A library's callers may call any of its setters between their calls.
  const bool IsCallers = W.IsLibrary && !Place.Root->Maker;
  return IsCallers || W.Unseen.mayChange(Within, Self)
             ? std::max(Own.Time, T.SynchronisedAt)
             : Own.Time;
}

/// Whether \p Place points to a C library's object, which a model has made or
/// keeps fields in.
static bool isHandle(const Cell &Place, Term Held) {
  const Type *Pointee = Place.Holds && Place.Holds->is(facts::TypeKind::Pointer)
                            ? Place.Holds->element()
                            : nullptr;
  if (!hasOwnFields(Pointee) || !Held->has(Node::HasAddress))
    return false;
  return !Pointee->has(facts::Type::Complete) ||
         (Held->is(Node::Address) && Pointee->has(facts::Type::TrivialCopy) &&
          !Held->cell()->Extent &&
          !all_of(Held->cell()->Children, std::mem_fn(&Cell::isNamedField)));
}

/// Whether \p Held is some thread's identity. Tests of it tell the pools apart.
static bool isThreadId(const Cell &Place, Term Held) {
  return Place.Holds && Held->has(Node::HasAddress) &&
         (Place.Holds->is(facts::TypeKind::Scalar) ||
          Place.Holds->Name.ends_with("thread::id"));
}

/// Whether a model has put the pointer \p Held in a field of its own making, in
/// a C library's record. No code of the program's can name that field.
static bool isKeptByModel(const Cell &Place, Term Held) {
  const Cell *Record = Place.Parent;
  return Record && hasOwnFields(Record->Holds) && !Place.Holds &&
         Record->Holds->has(facts::Type::TrivialCopy) && !Record->Extent &&
         !Place.isNamedField() && !Place.isCapture() &&
         Held->has(Node::HasAddress);
}

/// Makes \p Own what unseen code left in \p Place at \p Time. A list only
/// grows.
static void overwrite(Terms &Make, Cell &Place, bool IsList, uint32_t Time,
                      Value &Own) {
  Own.Known =
      IsList ? Make.list({Own.Known,
                          Make.repeat(Make.unknownOf(&Place, Node::Repeats),
                                      Make.overwritten(Place, Time))})
             : Make.overwritten(Place, Time, Own.Known);
}

/// Whether \p Place is a variable of code with no source, as optarg is, or a
/// field of a static object to which no code in view gives any value.
bool Havoc::isSetOutOfView(const Cell &Place) const {
  const Global *Variable = Place.Root->Variable;
  if (!Variable || Place.isThreadLocal())
    return false;
  if (!Place.Parent)
    return !Variable->is(facts::Global::Defined) && Place.Holds &&
           Place.Holds->isScalar();
  const bool IsContents = Place.Field == W.Size || Place.Field == W.Elements;
  const Cell &Member = IsContents ? *Place.Parent : Place;
  const Effects &Writes = All.Map.Writes;
  return !Place.WrittenAt && Member.isNamedField() && Member.Parent->Holds &&
         !Member.Parent->Holds->has(facts::Type::TrivialCopy) &&
         Writes.writersOf(Member.Field).empty() &&
         (IsContents ||
          (Place.isSettable() && Writes.initialisersOf(Member.Field).empty()));
}

/// Whether a pointer of the type \p Pointer may lead to one of the pools. If it
/// is null, that may be just what keeps work off the pool.
static bool mayPointToPool(const World &W, const Type &Pointer) {
  const Type *Pointee = Pointer.element();
  return !Pointee ||
         Pointee->overrider(std::mem_fn(&Function::takesCallable)) ||
         any_of(W.Queues, [&](const Queue &Each) {
           for (const Cell *Part = Each.Place; Part; Part = Part->holder())
             if (Part->Holds && Part->Holds->derivesFrom(Pointee->Name))
               return true;
           return false;
         });
}

/// Whether a task finds the container or the pointer at \p Place empty only
/// because the code that fills it was not run on this object.
bool Havoc::mayBeFilledUnseen(Cell &Place) {
  const bool IsContents = Place.Field == W.Size || Place.Field == W.Elements;
  const Cell *Holder = IsContents ? Place.Parent : &Place;
  // It may be one of an array of containers.
  if (IsContents && Holder->Parent && Holder->Parent->Extent)
    Holder = Holder->Parent;
  const Cell &Member = *Holder;
  if (!T.IsInTask || All.Options.Partial || !Member.isNamedField() ||
      Place.WrittenAt > E.Began || Place.Root->Maker == &Self ||
      roleOf(Member).IsMeetingPlace || isPartOfExecutor(Place) ||
      isFetching(Now))
    return false;
  const Effects::Vertices Writers = All.Map.Writes.writersOf(Member.Field);
  if (Writers.empty() ||
      !(IsContents || (isPointer(Member.Holds) && !isCallable(Member.Holds) &&
                       !mayPointToPool(W, *Member.Holds))))
    return false;
  if (roleOf(Place).Log &&
      any_of(concat<const Write>(W.trafficOf(Place).Now,
                                 W.trafficOf(Place).Before),
             [&](const Write &Each) { return Each.Stored != Make.Zero; }))
    return false;
  return W.IsLibrary || W.Unseen.mayChange(Member.Field, Self) ||
         any_of(Writers, [&](CallGraph::Vertex Writer) {
           const Function &Code = *All.Map.Calls.functionAt(Writer);
           return All.Map.isLive(Code) && !Code.is(facts::Callee::Destructor) &&
                  !W.wasReached(Code);
         });
}

void Havoc::reads(Cell &Place, Value &Own) {
  const Object &Root = *Place.Root;
  if (Root.Kind == Object::Opaque || roleOf(Place).Work ||
      roleOf(Place).IsWatched || Place.Field == W.Owners ||
      roleOf(Place).MadeLazilyBy == F->Code || isKeptByModel(Place, Own.Known))
    return;
  if ((Own.Known->is(Node::Integer) && CalledOutAt > Place.WrittenAt &&
       isSetOutOfView(Place)) ||
      (Own.Known == Make.Zero && mayBeFilledUnseen(Place)))
    return overwrite(Make, Place, Place.Field == W.Elements, Place.WrittenAt,
                     Own);
  const bool IsOwnWrite =
      Place.WrittenAt > E.Began &&
      commonPrefix(Place.WrittenOn, Now.Assumed) == Place.WrittenOn;
  const uint32_t Since = IsOwnWrite   ? Place.WrittenAt
                         : Root.Maker ? Root.Birth
                                      : 0;
  const bool LooksEmpty = Place.Field == W.Size && Own.Known == Make.Zero &&
                          !roleOf(Place).IsAwaited && !isPartOfExecutor(Place);
  uint32_t ChangedAt = Since;
  const Cell *Innermost = nullptr;
  forEachRegion(Place, [&](Region Within, Cell &Part) {
    Innermost = Innermost ? Innermost : &Part;
    // An object that leads to a site is changed field by field, and not
    // replaced.
    if (&Part != Innermost && hasOwnFields(Part.Holds) &&
        !Part.Holds->has(facts::Type::TrivialCopy) &&
        W.Asked.isCarrier(Part.Holds))
      return;

    // A repeat is stepped over though it is tracked. It may add another key, or
    // the first element of another object.
    const bool IsTracked = W.Asked.isTracked(Within, baseOf(Part));
    if (IsTracked && !Place.IsKeyed && !LooksEmpty)
      return;
    const uint32_t Time = lastChange(Within, Place, IsTracked);
    if (Time <= Since)
      return;
    bool IsCarrier = W.Asked.isCarrier(Innermost->Holds);
    if (Own.Known->is(Node::Address))
      IsCarrier |= W.Asked.isCarrier(Own.Known->cell()->Holds);
    IsCarrier |=
        isHandle(*Innermost, Own.Known) || isThreadId(Place, Own.Known);
    if (!IsCarrier || (LooksEmpty && IsTracked))
      ChangedAt = std::max(ChangedAt, Time);
    else if (!isa<const Type *>(Within))
      W.Asked.track(Within, baseOf(Part));
  });
  if (ChangedAt != Since)
    overwrite(Make, Place, Place.Field == W.Elements, ChangedAt, Own);
}

} // namespace pooltidy
