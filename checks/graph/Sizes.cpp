//===- Sizes.cpp - The number that a size comes to ------------------------===//
//
// A size is often a default that a configuration file or an argument may
// replace. The default then counts as the size.
//
//===----------------------------------------------------------------------===//

#include "graph/TaskGraph.h"

using namespace llvm;

namespace pooltidy {
namespace {

class Defaults {
public:
  Defaults(Terms &Make, const DenseMap<Term, Term> &Floors, Size &Found,
           bool KeepsSettings)
      : Make(Make), Floors(Floors), Found(Found), KeepsSettings(KeepsSettings) {
  }

  Term resolve(Term Whole) {
    if (Term Known = Resolved.lookup(Whole))
      return Known;
    Term Known =
        Make.rewrite(Make.ownView(Whole), UINT8_MAX, [&](Term Part) -> Term {
          Found.IsExternal |= Part->is(Node::External);
          Term Default =
              Part->isSymbol() ? replacedBy(Part) : amongAlternatives(Part);
          Found.IsDefault |= Default != nullptr;
          if (Term Floor = Floors.lookup(Part);
              Floor && Open.insert(Part).second) {
            Default = Make.max(Default ? Default : Part, resolve(Floor));
            Open.erase(Part);
          }
          return Default;
        });
    return Resolved[Whole] = Known;
  }

private:
  static bool isNumber(Term Case) {
    return Case->is(Node::Cores) ||
           (Case->is(Node::Integer) && Case->Number > 0);
  }

  /// Whether it is unknown, or parsed from a text that is.
  static bool isReadIn(Term Case) {
    return Case->is(Node::Unknown) ||
           (Case->is(Node::Derived) && Case->Operands.size() == 1 &&
            !Case->has(Node::HasCores));
  }

  /// The number that was there before \p Symbol was read in.
  Term replacedBy(Term Symbol) {
    if (Symbol->is(Node::Derived) || Symbol->Operands.empty() ||
        (KeepsSettings && Symbol->IsSetting))
      return nullptr;
    Term Before = resolve((*Symbol)[0]);
    return isNumber(Before) ? Before : nullptr;
  }

  /// One number among values read at run time, unless it is a bound on them.
  Term amongAlternatives(Term Choice) {
    if (!Choice->is(Node::Select) && !Choice->is(Node::Choice))
      return nullptr;
    Term Default = nullptr;
    bool IsOpen = false, IsBound = false;
    for (Term Case : Choice->Operands.drop_front(Choice->is(Node::Select))) {
      Term Known = resolve(Case);
      IsBound |=
          isNumber(Known) ? Default && Default != Known : !isReadIn(Known);
      if (Choice->is(Node::Select))
        forEachSymbol((*Choice)[0],
                      [&](Term Tested) { IsBound |= Tested == Known; });
      Default = isNumber(Known) ? Known : Default;
      IsOpen |= Known != Case || !isNumber(Known);
    }
    return IsOpen && !IsBound ? Default : nullptr;
  }

  Terms &Make;
  const DenseMap<Term, Term> &Floors;
  Size &Found;
  const bool KeepsSettings;
  SmallPtrSet<Term, 2> Open;
  DenseMap<Term, Term> Resolved;
};

} // namespace

/// A check that a setting is large enough, as for another, raises it to that.
void TaskGraph::findFloors() {
  SmallSetVector<Term, 8> Facts(W.Demanded.begin(), W.Demanded.end());
  for (const Queue &Each : W.Queues)
    Facts.insert_range(factsSince(Each.Place->Root->Assumed, nullptr));
  for (Term Fact : Facts) {
    Term Gap = asNegative(Make, Fact);
    if (!Gap || Gap->has(Node::HasShared | Node::HasCarried))
      continue;
    const Linear Form(Gap);
    for (auto [Atom, Times] : Form.Parts)
      if (Times == -1 && (Form.Parts.size() > 1 || Atom->IsSetting) &&
          Atom->isAnyOf(Node::Unknown, Node::External, Node::Derived,
                        Node::Select))
        Floors.try_emplace(Atom, Make.add(Make.add(Gap, Atom), Make.One));
  }
  // Helpers that are one fewer than a setting have work only if it is raised.
  for (const Activation *Each : W.Activations) {
    const Context *Loop = Each->Start->InnerLoop;
    if (Each->What != Activation::Thread || !Loop || !Loop->Facts->Trips)
      continue;
    Term Trips = Make.ownView(Loop->Facts->Trips);
    if (const Linear Form(Trips); Form.Parts.size() == 1 &&
                                  Form.Parts.front().second == 1 &&
                                  sizeOf({Trips}).Count == Make.Zero)
      Floors[Form.Parts.front().first] = Make.integer(1 - Form.Constant);
  }
}

/// Nobody configures a pool to have no threads, so each unknown part of its
/// size is at least 1.
bool TaskGraph::leavesAThread(Term Threads, Term Busy) const {
  const Linear Form(Threads);
  Term Spare = Make.rewrite(
      Make.subtract(Threads, Busy), Node::HasUnknown | Node::HasExternal,
      [&](Term Part) {
        return Form.coefficient(Part) > 0 ? Make.add(Part, Make.One) : nullptr;
      });
  return isAtLeast(Make, Spare, Make.One) || exceeds(Make, Threads, Busy);
}

Size TaskGraph::sizeOf(Value Count) const {
  Size Found{.Origin = Count.From};
  Found.Count = Defaults(Make, Floors, Found, /*KeepsSettings=*/false)
                    .resolve(Count.Known);
  if (Found.IsDefault)
    if (Term Open = Defaults(Make, Floors, Found, /*KeepsSettings=*/true)
                        .resolve(Count.Known);
        Open != Found.Count)
      Found.Configured = Open;
  return Found;
}

} // namespace pooltidy
