//===- Compiler.cpp - From a model's text to facts ------------------------===//

#include "models/Compiler.h"
#include "models/Assembler.h"
#include "models/Catalogue.h"
#include "models/Tokens.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace pooltidy::facts;

namespace pooltidy::models {
namespace {

constexpr unsigned DeepestNesting = 200;
constexpr int32_t MostArguments = 8;

/// A value, or the address of a place.
struct Expression {
  Operand Value;
  bool IsPlace = false;
};

struct BinaryOperator {
  StringRef Name;
  int Precedence = 0;
  Op Does = Op::Equal; ///< Unless it is && or ||.
};

BinaryOperator operatorNamed(StringRef Name) {
  static constexpr BinaryOperator All[] = {{"||", 1},
                                           {"&&", 2},
                                           {"==", 3, Op::Equal},
                                           {"!=", 3, Op::Equal},
                                           {"<", 3, Op::Less},
                                           {">", 3, Op::Less},
                                           {"<=", 3, Op::LessEqual},
                                           {">=", 3, Op::LessEqual},
                                           {"+", 4, Op::Add},
                                           {"-", 4, Op::Subtract},
                                           {"*", 5, Op::Multiply},
                                           {"/", 5, Op::Divide}};
  const auto *Found = find_if(
      All, [&](const BinaryOperator &Each) { return Each.Name == Name; });
  return Found == std::end(All) ? BinaryOperator{} : *Found;
}

class Compiler : Assembler {
public:
  explicit Compiler(StringRef Body) : In(Body, Mistake) {}

  Expected<Unit> run() && {
    nest(Op::Scope, {}, [&] { statements(""); });
    if (!Mistake.empty())
      return createStringError(Mistake);
    return finish();
  }

private:
  Operand value(Expression Given) {
    return Given.IsPlace ? emit(Op::Load, {Given.Value}) : Given.Value;
  }

  Operand place(Expression Given) {
    if (!Given.IsPlace)
      In.fail("expected a place, such as 'this', 'arg0' or '*pointer'");
    return Given.Value;
  }

  void statements(StringRef End) {
    while (In.peek() != End && !In.atEnd())
      statement();
    In.expect(End);
  }

  void block() {
    const SaveAndRestore Outer(Names);
    if (In.accept("{"))
      statements("}");
    else
      statement();
  }

  /// A block that is the child of an instruction.
  void body() {
    nest(Op::Block, {}, [&] { block(); });
  }

  Operand condition() {
    In.expect("(");
    const Operand Test = value(expression());
    In.expect(")");
    return Test;
  }

  void statement() {
    const SaveAndRestore Deeper(Depth, Depth + 1);
    if (Depth > DeepestNesting)
      return In.fail("the model is nested too deeply");
    if (In.accept(";"))
      return;
    if (In.accept("if"))
      return branch(
          condition(), [&] { block(); },
          [&] {
            if (In.accept("else"))
              block();
          });
    if (In.accept("while"))
      return whileLoop();
    if (In.accept("for"))
      return forLoop();
    if (In.peek() == "static" || In.peek() == "thread_local")
      return global();
    const size_t BlocksBefore = BlocksRead;
    simpleStatement();
    if (BlocksRead == BlocksBefore && In.peek() != "}" && !In.atEnd())
      In.expect(";");
  }

  void whileLoop() {
    const Operand Test = newRegister();
    nest(Op::Loop, {Test}, [&] {
      nest(Op::Block, {}, [&] { emit(Op::Copy, {condition()}, 0, Test); });
      body();
      emit(Op::Block, {});
    });
  }

  void forLoop() {
    const SaveAndRestore Outer(Names);
    In.expect("(");
    const StringRef Name = In.name();
    In.expect(":");
    if (In.accept("arguments"))
      return forEachArgument(Name);
    const Operand Container = place(expression());
    In.expect(")");
    Names[Name] = {emit(Op::ForEach, {Container}), true};
    adopt([&] { body(); });
  }

  /// An argument's position must be a constant, so the loop is written out.
  void forEachArgument(StringRef Name) {
    In.expect(")");
    const Tokens Body = In;
    const Operand Count = emit(Primitive::ArgumentCount, {});
    for (int32_t Position = 0; Position < MostArguments; ++Position)
      branch(
          emit(Op::Less, {integer(Position), Count}),
          [&] {
            In = Body;
            Names[Name] = {emit(Primitive::Argument, {integer(Position)}),
                           true};
            block();
          },
          [] {});
  }

  /// A variable that every model naming it shares.
  void global() {
    const bool IsThreadLocal = In.take() == "thread_local";
    const StringRef Name = In.name();
    const Operand Address{Operand::Global, int32_t(Out.Globals.size())};
    Out.Globals.push_back(
        {.Key = Out.intern(("model " + Name).str()),
         .Name = Out.intern(Name),
         .Flags = facts::Global::Defined | facts::Global::Internal |
                  (IsThreadLocal ? facts::Global::ThreadLocal : 0U)});
    Names[Name] = {Address, true};
    nest(Op::Once, {Address}, [&] { block(); });
  }

  void simpleStatement() {
    if (In.accept("let")) {
      const bool IsPlace = In.accept("&");
      const StringRef Name = In.name();
      In.expect("=");
      Names[Name] = bind(expression(), IsPlace);
    } else if (In.accept("return")) {
      returnStatement();
    } else if (In.accept("throw")) {
      emit(Op::Throw, {integer(0)});
    } else {
      assignment(expression());
    }
  }

  Expression bind(Expression Given, bool IsPlace) {
    return {emit(Op::Copy, {IsPlace ? place(Given) : value(Given)}), IsPlace};
  }

  void returnStatement() {
    if (In.peek() != ";" && In.peek() != "}" && !In.atEnd()) {
      const Expression Given = expression();
      if (Procedure.What)
        emit(Op::Copy, {value(Given)}, 0, Procedure);
      else
        emit(Given.IsPlace ? Primitive::ReturnPlace : Primitive::ReturnValue,
             {Given.Value});
    }
    emit(Procedure.What ? Op::Goto : Op::Return, {}, Procedure.Value);
  }

  void assignment(Expression Target) {
    if (In.accept("=")) {
      const Operand Assigned = value(expression());
      if (!Target.IsPlace && Target.Value.What == Operand::Register)
        emit(Op::Copy, {Assigned}, 0, Target.Value);
      else
        emit(Op::Store, {place(Target), Assigned});
    } else if (In.peek() == "+=" || In.peek() == "-=") {
      const Op Step = In.take() == "+=" ? Op::Add : Op::Subtract;
      emit(Op::Update, {place(Target), value(expression())}, Index(Step));
    }
  }

  Expression expression() {
    const Expression Test = binary(1);
    if (!In.accept("?"))
      return Test;
    const Operand Result = newRegister();
    auto Arm = [&] { emit(Op::Copy, {value(expression())}, 0, Result); };
    branch(value(Test), Arm, [&] {
      In.expect(":");
      Arm();
    });
    return {Result};
  }

  Expression binary(int Least) {
    Expression Left = unary();
    while (operatorNamed(In.peek()).Precedence >= Least) {
      const auto [Operator, Precedence, Does] = operatorNamed(In.take());
      auto Right = [&] { return value(binary(Precedence + 1)); };
      Operand First = value(Left);
      if (Operator == "&&" || Operator == "||") {
        const Operand Denied = emit(Op::Not, {First});
        Left = {emit(Op::Not, {Denied})};
        branch(
            Operator == "&&" ? First : Denied,
            [&] { emit(Op::Not, {emit(Op::Not, {Right()})}, 0, Left.Value); },
            [] {});
        continue;
      }
      Operand Second = Right();
      if (Operator.starts_with(">"))
        std::swap(First, Second);
      Left = {emit(Does, {First, Second})};
      if (Operator == "!=")
        Left = {emit(Op::Not, {Left.Value})};
    }
    return Left;
  }

  Expression unary() {
    const SaveAndRestore Deeper(Depth, Depth + 1);
    if (Depth > DeepestNesting)
      In.fail("the model is nested too deeply");
    if (In.accept("!"))
      return {emit(Op::Not, {value(unary())})};
    if (In.accept("-"))
      return {emit(Op::Subtract, {integer(0), value(unary())})};
    if (In.accept("*"))
      return {value(unary()), true};
    if (In.accept("&"))
      return {place(unary())};
    Expression Result = primary();
    while (In.peek() == "." || In.peek() == "->") {
      const Operand Object = In.take() == "." ? place(Result) : value(Result);
      Out.Fields.push_back({.Name = Out.intern(In.name())});
      Result = {emit(Op::Field, {Object}, Out.Fields.size() - 1), true};
    }
    return Result;
  }

  Expression primary() {
    int32_t Number = 0;
    if (In.accept("(")) {
      const Expression Inner = expression();
      In.expect(")");
      return Inner;
    }
    if (In.peek().starts_with('"'))
      return {{Operand::String, int32_t(Out.intern(In.take().trim('"')))}};
    if (to_integer(In.peek(), Number, 10)) {
      In.take();
      return {integer(Number)};
    }
    const StringRef Name = In.name();
    if (In.accept("("))
      return call(Name);
    if (auto Found = Names.find(Name); Found != Names.end())
      return Found->second;
    if (Name == "this" || Name == "result")
      return {inRegister(Name == "this" ? facts::Function::This
                                        : facts::Function::ResultPlace),
              true};
    if (!Name.starts_with("arg") || !to_integer(Name.drop_front(3), Number, 10))
      In.fail("unknown name '" + Name + "'");
    return {emit(Primitive::Argument, {integer(Number)}), true};
  }

  Expression call(StringRef Name) {
    SmallVector<Expression, 4> Arguments;
    while (!In.atEnd() && In.peek() != ")") {
      if (!Arguments.empty())
        In.expect(",");
      Arguments.push_back(expression());
    }
    In.expect(")");
    for (const auto &[Id, Known] : enumerate(Signatures))
      if (Known.Name == Name)
        return callPrimitive(Primitive(Id), Known, Arguments);
    const StringMap<Model> &Procedures = builtIns().Procedures;
    if (const auto Defined = Procedures.find(Name); Defined != Procedures.end())
      return expand(Defined->second, Arguments);
    In.fail("unknown function '" + Name + "'");
    return {};
  }

  /// The Option bits that a string of words names.
  Operand options(Operand Text) {
    int32_t Bits = 0;
    for (const StringRef Word : split(Out.string(Text.Value), ' ')) {
      const unsigned Bit = optionNamed(Word);
      if (!Bit)
        In.fail("unknown option '" + Word + "'");
      Bits |= int32_t(Bit);
    }
    return integer(Bits);
  }

  Expression callPrimitive(Primitive Used, const PrimitiveSignature &Known,
                           ArrayRef<Expression> Arguments) {
    StringRef Takes = Known.Parameters;
    const bool TakesBlock = Takes.consume_back("{");
    const bool Repeats = Takes.consume_back("*");
    auto [Required, Optional] = Takes.split('|');
    const std::string Kinds = (Required + Optional).str();
    if (Arguments.size() < Required.size() ||
        (!Repeats && Arguments.size() > Kinds.size())) {
      In.fail("wrong number of arguments for '" + Known.Name + "'");
      return {};
    }
    SmallVector<Operand, 4> Operands;
    for (auto [Position, Given] : enumerate(Arguments)) {
      const char Kind = Kinds[std::min(Position, Kinds.size() - 1)];
      if (Kind == 's' && Given.Value.What != Operand::String)
        In.fail("'" + Known.Name + "' takes a string there");
      else if (Kind == 's' && Position >= Required.size())
        Operands.push_back(options(Given.Value));
      else
        Operands.push_back(Kind == 'p' ? place(Given) : value(Given));
    }
    const Operand Result = emit(Used, Operands);
    if (TakesBlock) {
      if (In.peek() != "{")
        In.fail("'" + Known.Name + "' must be followed by a block in braces");
      adopt([&] { body(); });
      ++BlocksRead;
    }
    return {Result, Known.Result == 'p'};
  }

  /// Compiles a procedure in place, so that it sees the call's arguments.
  Expression expand(const Model &Defined, ArrayRef<Expression> Arguments) {
    Tokens Head(StringRef(Defined.Defines).split('(').second, Mistake);
    StringMap<Expression> Parameters;
    for (const Expression &Given : Arguments) {
      const bool IsPlace = Head.accept("&");
      if (Head.atName())
        Parameters[Head.take()] = bind(Given, IsPlace);
      Head.accept(",");
    }
    if (Parameters.size() != Arguments.size() || !Head.accept(")"))
      In.fail("wrong number of arguments for '" + Defined.Defines + "'");
    const SaveAndRestore OuterNames(Names, std::move(Parameters));
    const SaveAndRestore OuterText(In, Tokens(Defined.Body, Mistake));
    const SaveAndRestore OuterBlocks(BlocksRead);
    const SaveAndRestore Outer(Procedure, emit(Op::Copy, {integer(0)}));
    statements("");
    emit(Op::Label, {}, Procedure.Value);
    return {Procedure};
  }

  std::string Mistake;
  Tokens In;
  StringMap<Expression> Names;
  /// The result of the procedure being expanded, and the label at its end.
  Operand Procedure;
  size_t BlocksRead = 0;
  unsigned Depth = 0;
};

} // namespace

Expected<Unit> compile(StringRef Body) { return Compiler(Body).run(); }

} // namespace pooltidy::models
