//===- Print.cpp - Cells and terms as text, for dumps ---------------------===//

#include "symbolic/Print.h"

using namespace llvm;

namespace pooltidy {

raw_ostream &operator<<(raw_ostream &Out, const Cell &Place) {
  if (Place.Parent)
    return Out << *Place.Parent << '.'
               << (Place.Field ? Place.Field->Name : "(tally)");
  return Out << Place.Root->Name << '#' << Place.Id;
}

void print(raw_ostream &Out, Term Known, unsigned Depth) {
  static constexpr StringLiteral Names[] = {
      "",         "string",  "&",        "function", "unknown", "cores",
      "external", "derived", "appended", "shared",   "carried", "inherited",
      "sum",      "scaled",  "product",  "quotient", "zero",    "negative",
      "not",      "and",     "select",   "choice",   "list",    "repeat"};
  static_assert(std::size(Names) == Node::Repeat + 1);
  if (!Known) {
    Out << "none";
    return;
  }
  Out << Names[Known->What];
  if (Known->is(Node::Address) || Known->is(Node::Shared) ||
      Known->is(Node::Inherited))
    Out << '<' << *Known->cell() << '>';
  else if (Known->isSymbol())
    Out << Known->Id;
  else if (Known->is(Node::Integer) || Known->Number)
    Out << Known->Number;
  if (Known->Operands.empty() || Depth > 6)
    return;
  Out << '(';
  interleaveComma(Known->Operands.take_front(Known->isSymbol() ? 1 : 8), Out,
                  [&](Term Operand) { print(Out, Operand, Depth + 1); });
  Out << ')';
}

} // namespace pooltidy
