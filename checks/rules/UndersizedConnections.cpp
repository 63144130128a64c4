//===- UndersizedConnections.cpp - pool-undersized-connections ------------===//

#include "pooltidy/sizing.h"
#include "rules/Declared.h"
#include "rules/Rules.h"

using namespace llvm;

namespace pooltidy {

static std::string spellNeeded(const Narrator &Tell, const ResourcePool &Pool) {
  SmallPtrSet<Term, 2> Unknowns;
  forEachSymbol(Pool.Needed, [&](Term Symbol) { Unknowns.insert(Symbol); });
  if (!Pool.MostHeld->is(Node::Integer))
    return "threads * (held - 1) + 1";
  if (Unknowns.size() <= 1 && !(Pool.Needed->has(Node::HasUnknown) &&
                                Pool.Needed->has(Node::HasCondition)))
    return Tell.spell(Pool.Needed, "threads");
  return Pool.MostHeld->equals(2)
             ? "threads + 1"
             : std::to_string(Pool.MostHeld->Number - 1) + " * threads + 1";
}

static void reportNesting(const Evidence &Known, const ResourcePool &Pool,
                          const std::string &Text, Verdicts &Out) {
  const Narrator &Tell = Known.Tell;
  const Demand *Worst = nullptr;
  for (const Demand &Each : Pool.Demands)
    if (Each.Nested && Each.Held == Pool.MostHeld &&
        (!Worst ||
         Each.Nested->Site->Depth - Each.By->Start->Depth <
             Worst->Nested->Site->Depth - Worst->By->Start->Depth ||
         (!Worst->By->Parent && !Worst->By->Start->InnerLoop &&
          Each.By->Parent)))
      Worst = &Each;
  const Position Where =
      Tell.place(*Worst->Nested,
                 Worst->First == Worst->Nested ? nullptr : Worst->First->Site);
  Finding &Found = Out.add(Where, Text);
  const Executor *On = Known.Graph.executorOf(*Worst->By);
  if (Worst->By->Parent)
    addNote(Found, Tell.submitOf(*Worst->By),
            On ? "task submitted to " + Tell.describe(*On) + " here"
               : "threads started here");
  if (Worst->First != Worst->Nested)
    addNote(Found, Tell.place(*Worst->First, Worst->Nested->Site),
            "first connection taken here");
  Tell.addCalls(Found, Worst->Nested->Site);
  const Wait &Inner = Worst->Delegated ? *Worst->Delegated : *Worst->Nested;
  if (Tell.place(Inner) != Where)
    addNote(Found, Tell.place(Inner),
            Worst->Delegated ? "the awaited task takes another here"
                             : "another taken here while it is held");
  for (const Demand &Other : Pool.Demands)
    if (Other.Nested) {
      Out.Faulty.push_back({Other.By, Pool.Place});
      if (const Position There = Tell.place(*Other.Nested, Other.First->Site);
          There != Where)
        addNote(Found, There, "connections are nested here too");
    }
  Tell.addOrigin(Found, Pool.Capacity, *Pool.Place, Pool.Made, "connection");
  Found.Notes.push_back({Where, "pass the held connection down, take them all "
                                "in one step, or make capacity >= " +
                                    spellNeeded(Tell, Pool)});
}

static void checkInferred(const Evidence &Known, const ResourcePool &Pool,
                          Verdicts &Out) {
  Terms &Make = Known.Graph.Make;
  const Narrator &Tell = Known.Tell;
  const bool IsUncertain = Known.Graph.W.All.Options.Partial &&
                           (Pool.Needed->has(Node::HasExternal) ||
                            any_of(Pool.Demands, [&](const Demand &Each) {
                              const Executor *On =
                                  Known.Graph.executorOf(*Each.By);
                              return On && !On->IsEstablished;
                            }));
  if (!Pool.IsEstablished || IsUncertain || Pool.MostHeld == Make.One)
    return;
  const std::string Holding =
      Tell.counted(Pool.Holders, "thread") +
      (any_of(Pool.Demands,
              [&](const Demand &Each) {
                return Each.Nested && Each.Held != Pool.MostHeld;
              }) &&
               Pool.MostHeld->is(Node::Integer) && Pool.Holders != Make.One
           ? " holding up to "
           : " holding ") +
      (Pool.MostHeld->is(Node::Integer) ? Tell.spell(Pool.MostHeld)
                                        : "several") +
      (Pool.Holders == Make.One ? "" : " each");
  const std::string Name = Tell.quoted(*Pool.Place);
  if (!isAtLeast(Make, Pool.Capacity.Count, Pool.Sufficient))
    return reportNesting(
        Known, Pool,
        Name + " has " + Tell.counted(Pool.Capacity.Count, "connection") +
            ", but " + Holding +
            (Pool.Holders == Make.One ? " needs" : " need") +
            (Pool.Needed->is(Node::Integer) ? " " : " capacity >= ") +
            spellNeeded(Tell, Pool),
        Out);
  const auto Declared = Known.Graph.declared(*Pool.Place, "demand");
  const auto Numbers = Declared ? numbersOf(*Declared) : std::nullopt;
  if (Numbers &&
      (isAtLeast(Make, Pool.Holders, Make.integer((*Numbers)[0] + 1)) ||
       isAtLeast(Make, Pool.MostHeld, Make.integer((*Numbers)[1] + 1)))) {
    reportNesting(Known, Pool,
                  Name + " has " + Holding + ", more than its declared demand",
                  Out);
    Finding &Found = Out.Findings.back();
    Found.Notes.back() = {Declared->position(),
                          "nest less, or declare the demand that the code has"};
  }
}

/// Judges a declared demand against the declared or the inferred capacity.
static void checkDeclared(const Evidence &Known, const Declaration &Demanded,
                          const void *Subject, Verdicts &Out) {
  Terms &Make = Known.Graph.Make;
  const auto Numbers = numbersOf(Demanded);
  const auto Capacity = declaredNumbers(Known.Graph.W.All, Subject, "capacity");
  Term Has = Capacity ? Make.integer((*Capacity)[0]) : nullptr;
  for (const ResourcePool &Pool : Known.Resources)
    if (const auto Its = Known.Graph.declared(*Pool.Place, "demand");
        Its && Its->Facts == Demanded.Facts) {
      // The code's own finding says it better.
      if (any_of(Out.Faulty, [&](const Verdicts::Edge &Each) {
            return Each.To == Pool.Place;
          }))
        return;
      Has = Pool.IsEstablished ? Pool.Capacity.Count : Has;
    }
  const auto Needed =
      Numbers ? connections_needed((*Numbers)[0], (*Numbers)[1]) : std::nullopt;
  if (!Needed || !Has || isAtLeast(Make, Has, Make.integer(int64_t(*Needed))))
    return;
  Finding &Found = Out.add(
      Demanded.position(),
      "'" + subjectName(Demanded) + "' has " +
          Known.Tell.counted(Has, "connection") + ", but " +
          Known.Tell.counted(Make.integer((*Numbers)[0]), "thread") +
          " holding " + Twine((*Numbers)[1]) +
          ((*Numbers)[0] == 1 ? " needs " : " each need ") + Twine(*Needed));
  Found.Notes.push_back(
      {Demanded.position(), "make capacity >= " + std::to_string(*Needed) +
                                ", or hold fewer at once"});
}

void checkUndersizedConnections(const Evidence &Known, Verdicts &Out) {
  for (const ResourcePool &Pool : Known.Resources)
    checkInferred(Known, Pool, Out);
  for (const auto &[Subject, Given] : Known.Graph.W.All.Annotations)
    for (const Declaration &Each : Given)
      if (Each.name() == "demand" && isOnVariable(Each))
        checkDeclared(Known, Each, Subject, Out);
}

} // namespace pooltidy
