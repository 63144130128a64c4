//===- Manual.cpp - The checks' pages -------------------------------------===//

#include "Manual.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace pooltidy {

ArrayRef<StringRef> manualPages() {
  static constexpr StringRef Pages[] = {
#include "CheckPages.inc"
  };
  return Pages;
}

StringRef subject(StringRef Page) {
  return Page.split('\n').first.trim("# \r");
}

StringRef manualPage(StringRef Check) {
  for (const StringRef Page : manualPages())
    if (subject(Page) == Check)
      return Page;
  return {};
}

StringRef introduction(StringRef Page) {
  return Page.split('\n').second.split("\n## ").first.trim();
}

std::string withoutLinks(StringRef Page) {
  // Only the ending tells a link from a lambda in an example.
  static const Regex Link(R"(\[([^][]+)\]\([^():]+\.(md|h)(#[^)]*)?\))");
  std::string Text = Page.str();
  while (Link.match(Text))
    Text = Link.sub("\\1", Text);
  return Text;
}

} // namespace pooltidy
