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
  Defaults(Terms &Make, Size &Found) : Make(Make), Found(Found) {}

  Term resolve(Term Whole) {
    if (Term Known = Resolved.lookup(Whole))
      return Known;
    Term Known =
        Make.rewrite(Make.ownView(Whole), UINT8_MAX, [&](Term Part) -> Term {
          Found.IsExternal |= Part->is(Node::External);
          Term Default =
              Part->isSymbol() ? replacedBy(Part) : amongAlternatives(Part);
          Found.IsDefault |= Default != nullptr;
          return Default;
        });
    return Resolved[Whole] = Known;
  }

private:
  static bool isNumber(Term Case) {
    return Case->is(Node::Cores) ||
           (Case->is(Node::Integer) && Case->Number > 0);
  }

  /// The number that was there before \p Symbol was read in.
  Term replacedBy(Term Symbol) {
    if (Symbol->is(Node::Derived) || Symbol->Operands.empty())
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
      IsBound |= isNumber(Known) ? Default && Default != Known
                                 : !Known->is(Node::Unknown);
      if (Choice->is(Node::Select))
        forEachSymbol((*Choice)[0],
                      [&](Term Tested) { IsBound |= Tested == Known; });
      Default = isNumber(Known) ? Known : Default;
      IsOpen |= Known != Case || !isNumber(Known);
    }
    return IsOpen && !IsBound ? Default : nullptr;
  }

  Terms &Make;
  Size &Found;
  DenseMap<Term, Term> Resolved;
};

} // namespace

Size TaskGraph::sizeOf(Value Count) const {
  Size Found{.Origin = Count.From};
  Found.Count = Defaults(Make, Found).resolve(Count.Known);
  return Found;
}

} // namespace pooltidy
