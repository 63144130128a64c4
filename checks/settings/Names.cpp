//===- Names.cpp - Whether the names in settings mean anything ------------===//

#include "settings/Names.h"
#include "settings/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Regex.h"
#include <set>

using namespace llvm;
using pooltidy::facts::Callee;

namespace pooltidy {

static Error mistakeIn(const SettingsFile &File, const Twine &Message) {
  return createStringError(
      (File.Path.empty() ? "" : displayPath(File.Path) + ": ") + Message);
}

static bool endsWithName(const Twine &Full, StringRef Name) {
  return StringRef(("::" + Full).str()).ends_with(("::" + Name).str());
}

Error checkSizes(const SettingsFile &File,
                 ArrayRef<const facts::Unit *> Units) {
  for (const StringRef Name : make_first_range(File.Sizes)) {
    const auto HasIt = [&](const facts::Unit *Facts) {
      return any_of(Facts->Fields,
                    [&](const facts::Field &Each) {
                      return Each.Owner &&
                             Name.ends_with(Facts->string(Each.Name)) &&
                             endsWithName(Facts->string(Each.Owner) +
                                              "::" + Facts->string(Each.Name),
                                          Name);
                    }) ||
             any_of(Facts->Globals, [&](const facts::Global &Each) {
               return endsWithName(Facts->string(Each.Name), Name);
             });
    };
    if (none_of(Units, HasIt))
      return mistakeIn(
          File, "no field or variable that the program reads is named '" +
                    Name + "'");
  }
  return Error::success();
}

/// What a model may give in place of a member's name.
static constexpr StringLiteral SpecialMembers[] = {
    "*",          "(construct)", "(copy)",  "(move)",      "(destroy)",
    "(callable)", "(range)",     "(array)", "(reference)", "(placeholder)",
    "(lazy)",     "(await)",     "(supply)"};

static std::string letters(StringRef Text) {
  std::string Result;
  for (const char Character : Text)
    if (isAlnum(Character))
      Result += toLower(Character);
  return Result;
}

/// Whether the words differ in case or underscores, or by one slip of a finger.
static bool isSlip(StringRef Written, StringRef Meant) {
  const std::string Left = letters(Written), Right = letters(Meant);
  constexpr size_t Shortest = 4; // "get" is no slip for "set".
  if (Left == Right || std::max(Left.size(), Right.size()) < Shortest ||
      Written.starts_with("operator") || Meant.starts_with("~"))
    return Left == Right && !Written.starts_with("operator");
  const unsigned Distance = StringRef(Left).edit_distance(Right, true, 2);
  return Distance == 1 ||
         (Distance == 2 && std::ranges::is_permutation(Left, Right));
}

namespace {

class Speller {
public:
  Speller(ArrayRef<const facts::Unit *> Units, ArrayRef<std::string> Read)
      : Read(Read) {
    for (const facts::Unit *Facts : Units) {
      for (const Callee &Each : Facts->Callees) {
        const StringRef Name = Facts->string(Each.Name);
        if (Each.Flags & (Callee::Constructor | Callee::Destructor))
          Special[Name] =
              Each.Flags & Callee::Constructor ? "(construct)" : "(destroy)";
        else if (!(Each.Flags & Callee::Synthetic))
          Calls.insert(Name);
        if (Each.Flags & Callee::Method)
          Methods.insert(Name);
        Scopes.insert(Name.rsplit("::").first);
      }
      for (const facts::Type &Each : Facts->Types)
        Scopes.insert(Facts->string(Each.Name));
      for (const facts::Function &Body : Facts->Functions)
        Defined.insert(Facts->string(Facts->Callees[Body.Callee].Name));
    }
  }

  /// What \p Name was meant to be; empty if it is right or merely unused.
  std::string correct(StringRef Name, const StringSet<> &Modelled) const {
    const auto [Class, Member] = Name.rsplit("::");
    if (const auto Found = Special.find(Name); Found != Special.end())
      return (Class + "::" + Found->second).str();
    const bool IsSpecial = is_contained(SpecialMembers, Member);
    if (!IsSpecial && Member.starts_with("("))
      return (Class + "::" +
              std::ranges::min(
                  SpecialMembers, {},
                  [&](StringRef Known) { return Known.edit_distance(Member); }))
          .str();

    const StringRef Written = IsSpecial ? Class : Name;
    const StringSet<> &Known = IsSpecial ? Scopes : Calls;
    if (Known.contains(Written))
      return "";
    std::set<std::string> Meant;
    for (const StringRef Each : Known.keys())
      if (misses(Written, Each))
        if (std::string Full =
                IsSpecial ? (Each + "::" + Member).str() : Each.str();
            !Modelled.contains(Full))
          Meant.insert(std::move(Full));
    return Meant.empty() ? "" : *Meant.begin();
  }

private:
  /// Whether a file that has all of \p Words declares the one at \p Index.
  bool isDeclared(ArrayRef<StringRef> Words, size_t Index) const {
    const Regex Declaration("[^[:alnum:]_]" + Regex::escape(Words[Index]) +
                            "[[:space:]]*[({:<;]");
    return any_of(Read, [&](const std::string &Path) {
      const std::string Text = "\n" + textOrEmpty(Path);
      return all_of(Words,
                    [&](StringRef Word) {
                      return StringRef(Text).contains(Word);
                    }) &&
             Declaration.match(Text);
    });
  }

  bool misses(StringRef Written, StringRef Known) const {
    // Written as in code: with arguments, a leading "::" or other separators.
    static const Regex Arguments("<.*>|\\(.*");
    if (!Written.contains("operator") &&
        (Written.starts_with(":") ||
         Written.find_first_of("<(.> ") != StringRef::npos ||
         Written.count(':') % 2))
      return letters(Arguments.sub("", Arguments.sub("", Written))) ==
             letters(Known);

    SmallVector<StringRef, 4> Ours, Theirs;
    Written.split(Ours, "::");
    Known.split(Theirs, "::");
    // A namespace was left out.
    if (Ours.size() != Theirs.size())
      return Known.ends_with(Written) && endsWithName(Known, Written) &&
             !Defined.contains(Known) &&
             (Ours.size() > 1 || !Methods.contains(Known)) &&
             !Known.starts_with("std::") &&
             !Scopes.contains(Written.rsplit("::").first);
    const size_t Index = std::ranges::mismatch(Ours, Theirs).in1 - Ours.begin();
    return ArrayRef(Ours).drop_front(Index + 1) ==
               ArrayRef(Theirs).drop_front(Index + 1) &&
           isSlip(Ours[Index], Theirs[Index]) && !isDeclared(Ours, Index);
  }

  ArrayRef<std::string> Read;
  StringSet<> Calls, Methods, Scopes, Defined;
  /// Constructors and destructors, and what a model calls them.
  StringMap<StringRef> Special;
};

} // namespace

Error checkModels(const SettingsFile &File, ArrayRef<const facts::Unit *> Units,
                  ArrayRef<std::string> Read) {
  if (File.Models.empty())
    return Error::success();
  std::vector<std::string> Names;
  for (const models::Model &Each : File.Models)
    for (const StringRef Pattern : Each.Calls)
      append_range(Names, models::expandAlternatives(Pattern));
  StringSet<> Modelled;
  for (const std::string &Name : Names)
    Modelled.insert(Name);

  const Speller Program(Units, Read);
  for (const std::string &Name : Names)
    if (const std::string Meant = Program.correct(Name, Modelled);
        !Meant.empty())
      return mistakeIn(File, "the model of '" + Name +
                                 "' matches no call; did you mean '" + Meant +
                                 "'?");
  return Error::success();
}

} // namespace pooltidy
