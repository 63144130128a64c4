//===- Tokens.h - The words of the model language ---------------*- C++ -*-===//
//
// A cursor over a model's text that remembers the first mistake. After one it
// is at the end, so a parser built on it unwinds by itself.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_MODELS_TOKENS_H
#define POOLTIDY_MODELS_TOKENS_H

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"
#include <string>

namespace pooltidy::models {

class Tokens {
public:
  Tokens(llvm::StringRef Text, std::string &Mistake)
      : Rest(Text), Mistake(&Mistake) {
    take();
  }

  llvm::StringRef peek() const { return Mistake->empty() ? Next : ""; }
  bool atEnd() const { return peek().empty(); }
  bool atName() const {
    return !atEnd() && isNamePart(Next.front()) && !llvm::isDigit(Next.front());
  }

  llvm::StringRef take() {
    const llvm::StringRef Taken = peek();
    while ((Rest = Rest.ltrim()).starts_with("//"))
      Rest = Rest.split('\n').second;
    Next = Rest.take_front(nextLength());
    Rest = Rest.drop_front(Next.size());
    return Taken;
  }

  bool accept(llvm::StringRef Wanted) {
    if (peek() != Wanted)
      return false;
    take();
    return true;
  }

  void expect(llvm::StringRef Wanted) {
    if (!accept(Wanted))
      unexpected("'" + Wanted + "'");
  }

  llvm::StringRef name() {
    if (!atName())
      unexpected("a name");
    return take();
  }

  void unexpected(const llvm::Twine &Wanted) {
    fail("expected " + Wanted +
         (atEnd() ? " at the end" : " before '" + peek().str() + "'"));
  }

  void fail(const llvm::Twine &Message) {
    if (Mistake->empty())
      *Mistake = Message.str();
  }

private:
  static bool isNamePart(char Letter) {
    return llvm::isAlnum(Letter) || Letter == '_';
  }

  size_t nextLength() const {
    if (Rest.starts_with('"'))
      return std::min(Rest.find('"', 1), Rest.size()) + 1;
    for (const llvm::StringRef Pair :
         {"==", "!=", "<=", ">=", "&&", "||", "+=", "-=", "->"})
      if (Rest.starts_with(Pair))
        return 2;
    return std::max<size_t>(1, Rest.take_while(isNamePart).size());
  }

  llvm::StringRef Next, Rest;
  std::string *Mistake;
};

} // namespace pooltidy::models

#endif // POOLTIDY_MODELS_TOKENS_H
