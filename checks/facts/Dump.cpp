//===- Dump.cpp - Facts as text -------------------------------------------===//
//
// Registers are %1, locals $name.0, globals @name and functions &name.
//
//===----------------------------------------------------------------------===//

#include "facts/Dump.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace pooltidy::facts {
namespace {

constexpr StringLiteral OpNames[] = {
    "copy",       "opaque",       "not",       "add",          "subtract",
    "multiply",   "divide",       "remainder", "equal",        "less",
    "less-equal", "load",         "store",     "update",       "field",
    "element",    "list-element", "new",       "zero",         "copy-object",
    "destroy",    "cleanup",      "call",      "call-pointer", "block",
    "scope",      "if",           "loop",      "for-each",     "goto",
    "label",      "return",       "throw",     "try",          "catch",
    "once",       "suspend",      "resume",    "primitive"};
static_assert(std::size(OpNames) == size_t(Op::Primitive) + 1);

class Printer {
public:
  Printer(const Unit &Facts, raw_ostream &Out) : Facts(Facts), Out(Out) {}

  void print() {
    Out << "unit " << Facts.string(Facts.MainFile) << '\n';
    for (Index I = 1; I < Facts.Types.size(); ++I)
      if (Facts.Types[I].Kind >= TypeKind::Record)
        record(I);
    for (const Global &Entry : Facts.Globals.drop_front())
      global(Entry);
    for (const Callee &Entry : Facts.Callees.drop_front())
      callee(Entry);
    for (const Annotation &Entry : Facts.Annotations)
      annotation(Entry);
    for (const Function &Entry : Facts.Functions)
      function(Entry);
  }

private:
  /// \p Names has one word for each bit, from the lowest.
  void flags(uint32_t Set, StringRef Names) {
    for (const StringRef Name : split(Names, ' ')) {
      if (Set & 1)
        Out << ' ' << Name;
      Set >>= 1;
    }
  }

  void location(Location Loc) {
    if (Loc.File)
      Out << "  ; " << sys::path::filename(Facts.string(Loc.File)) << ':'
          << Loc.Line << ':' << Loc.Column;
    Out << '\n';
  }

  std::string type(Index I) const {
    const Type &T = Facts.Types[I];
    if (!I)
      return "void";
    if (T.Kind == TypeKind::Pointer)
      return type(T.Element) + "*";
    if (T.Kind == TypeKind::Array)
      return type(T.Element) + "[" + utostr(T.Count) + "]";
    if (T.Kind == TypeKind::Closure)
      return "closure." + utostr(I);
    return Facts.string(T.Name ? T.Name : T.Key).str();
  }

  std::string parameter(Parameter P) const {
    static constexpr const char *Suffixes[] = {"",  "",        "",
                                               "&", " const&", "&&"};
    return type(P.Type) + Suffixes[size_t(P.How)];
  }

  StringRef name(Index Callee) const {
    return Facts.string(Facts.Callees[Callee].Name);
  }

  void record(Index I) {
    const Type &T = Facts.Types[I];
    Out << "type " << type(I) << " [" << Facts.string(T.Key) << ']';
    flags(T.Flags, "complete sealed trivial-destructor trivial-copy "
                   "function-pointer abstract");
    if (T.Count)
      Out << " count " << T.Count;
    Out << '\n';
    for (const Index Argument : T.Arguments.of(Facts.Lists))
      Out << "  argument " << type(Argument) << '\n';
    for (const Index Base : T.Bases.of(Facts.Lists))
      Out << "  base " << type(Base) << '\n';
    for (const Index Member : T.Fields.of(Facts.Lists))
      Out << "  field " << Facts.string(Facts.Fields[Member].Name) << ": "
          << type(Facts.Fields[Member].Type) << '\n';
    for (const auto &[Role, Member] : {std::pair("destructor", T.Destructor),
                                       {"copy-constructor", T.CopyConstructor},
                                       {"move-constructor", T.MoveConstructor},
                                       {"copy-assignment", T.CopyAssignment},
                                       {"move-assignment", T.MoveAssignment}})
      if (Member)
        Out << "  " << Role << ' ' << name(Member) << '\n';
    for (const Index Operator : T.CallOperators.of(Facts.Lists))
      Out << "  call-operator " << name(Operator) << '\n';
    for (ArrayRef<Index> Pairs = T.Overrides.of(Facts.Lists); !Pairs.empty();
         Pairs = Pairs.drop_front(2))
      Out << "  override " << name(Pairs[0]) << " -> " << name(Pairs[1])
          << '\n';
  }

  void global(const Global &G) {
    Out << "global " << Facts.string(G.Name) << ": " << type(G.Type) << " ["
        << Facts.string(G.Key) << ']';
    flags(G.Flags, "thread-local defined const internal system");
    if (G.Initialiser)
      Out << " initialised";
    location(G.Loc);
  }

  void callee(const Callee &C) {
    Out << "callee " << Facts.string(C.Name) << '(';
    interleaveComma(C.Parameters.of(Facts.Parameters), Out,
                    [&](Parameter P) { Out << parameter(P); });
    Out << ") -> " << parameter(C.Result);
    if (C.Class)
      Out << " of " << type(C.Class);
    if (C.Key)
      Out << " [" << Facts.string(C.Key) << ']';
    flags(C.Flags, "method constructor destructor const virtual no-return "
                   "sealed system internal inline private synthetic abridged");
    if (C.Forwarded)
      Out << " forwards to " << type(Facts.Callees[C.Forwarded].Class);
    Out << '\n';
  }

  void annotation(const Annotation &A) {
    Out << "annotation " << Facts.string(A.Name);
    operands(A.Arguments, {});
    if (A.On == Annotation::OnField)
      Out << " on field " << Facts.string(Facts.Fields[A.Subject].Name);
    else if (A.On == Annotation::OnGlobal)
      Out << " on global " << Facts.string(Facts.Globals[A.Subject].Name);
    else if (A.On == Annotation::OnLocal)
      Out << " on local " << Facts.string(Facts.Locals[A.Subject].Name);
    else if (A.On == Annotation::OnFunction)
      Out << " on function " << name(A.Subject);
    location(A.Loc);
  }

  void operands(Range Run, ArrayRef<Local> Locals) {
    ListSeparator Comma(",");
    for (const Operand &O : Run.of(Facts.Operands)) {
      Out << Comma << ' ';
      switch (O.What) {
      case Operand::None:
        Out << '_';
        break;
      case Operand::Register:
        Out << '%' << O.Value;
        break;
      case Operand::Integer:
        Out << O.Value;
        break;
      case Operand::String:
        (Out << '"').write_escaped(Facts.string(O.Value)) << '"';
        break;
      case Operand::Local:
        Out << '$' << Facts.string(Locals[O.Value].Name) << '.' << O.Value;
        break;
      case Operand::Global:
        Out << '@' << Facts.string(Facts.Globals[O.Value].Name);
        break;
      case Operand::Function:
        Out << '&' << name(O.Value);
        break;
      }
    }
  }

  std::string subject(const Instruction &I) const {
    switch (subjectKind(I.Code)) {
    case SubjectKind::Type:
      return type(I.Subject);
    case SubjectKind::Field:
      return Facts.string(Facts.Fields[I.Subject].Name).str();
    case SubjectKind::Callee:
      return name(I.Subject).str();
    case SubjectKind::Operation:
      return OpNames[I.Subject].str();
    case SubjectKind::Number:
      break;
    }
    return utostr(I.Subject);
  }

  void function(const Function &F) {
    const ArrayRef<Local> Locals = F.Locals.of(Facts.Locals);
    Out << "\nfunction " << name(F.Callee) << " ["
        << Facts.string(Facts.Callees[F.Callee].Key) << ']';
    location(F.Loc);
    for (const auto [Position, L] : enumerate(Locals)) {
      Out << "  local $" << Facts.string(L.Name) << '.' << Position << ": "
          << type(L.Type);
      location(L.Loc);
    }
    SmallVector<const Instruction *> Ends;
    for (const Instruction &I : F.Instructions.of(Facts.Instructions)) {
      while (!Ends.empty() && Ends.back() == &I)
        Ends.pop_back();
      Ends.push_back(&I + I.Size);
      Out.indent(2 * Ends.size());
      if (I.Result)
        Out << '%' << I.Result << " = ";
      Out << OpNames[size_t(I.Code)];
      if (I.Subject)
        Out << ' ' << subject(I);
      operands(I.Operands, Locals);
      flags(I.Flags, "initialise postfix move assign on-throw virtual "
                     "body-first unsigned");
      location(I.Loc);
    }
  }

  const Unit &Facts;
  raw_ostream &Out;
};

} // namespace

void dump(const Unit &Facts, raw_ostream &Out) { Printer(Facts, Out).print(); }

} // namespace pooltidy::facts
