//===- StoredFuzzer.cpp - Stored bytes can never crash a run --------------===//
//
// Takes the files of a cache, ignoring their checksums, and gives whatever
// passes validation to all that would use it. A cache folder is a corpus.
//
//===----------------------------------------------------------------------===//

#include "Analysis.h"
#include "facts/Dump.h"
#include "facts/Validate.h"
#include "parse/Cache.h"
#include "store/Archive.h"
#include "store/Index.h"
#include "llvm/Support/Endian.h"
#include <random>

using namespace pooltidy;

/// Points into \p File.
static std::optional<facts::Unit> factsIn(llvm::StringRef File) {
  const auto Stored =
      store::decode<parse::Entry>(File.substr(store::HeaderSize));
  return Stored ? store::decodeUnit({Stored->Facts, nullptr}) : std::nullopt;
}

/// Changes one number in \p Table a little, or to that of another entry.
template <class T>
static void disturb(llvm::ArrayRef<T> Table, std::minstd_rand &Chance) {
  if (Table.empty())
    return;
  const size_t Offset = Chance() % (sizeof(T) / 4) * 4;
  const auto Pick = [&] {
    const T &Entry = Table[Chance() % Table.size()];
    return reinterpret_cast<char *>(const_cast<T *>(&Entry)) + Offset;
  };
  char *Target = Pick();
  const uint32_t Old = llvm::support::endian::read32le(Target);
  const uint32_t Choices[] = {0, Old + 1, Old - 1, Old ^ 1U << Chance() % 12,
                              llvm::support::endian::read32le(Pick())};
  llvm::support::endian::write32le(Target,
                                   Choices[Chance() % std::size(Choices)]);
}

extern "C" size_t LLVMFuzzerMutate(char *Data, size_t Size, size_t MaxSize);

/// Few changes to raw bytes leave facts that are both valid and different, so
/// half of the time the tables are changed instead, in ways that pass
/// validation.
extern "C" size_t LLVMFuzzerCustomMutator(char *Data, size_t Size,
                                          size_t MaxSize, unsigned Seed) {
  std::minstd_rand Chance(Seed);
  const auto Facts = Chance() % 2 ? factsIn({Data, Size}) : std::nullopt;
  if (!Facts)
    return LLVMFuzzerMutate(Data, Size, MaxSize);
  const auto DisturbOneOf = [&](auto... Tables) {
    size_t Chosen = Chance() % sizeof...(Tables);
    ((Chosen-- == 0 ? disturb(Tables, Chance) : void()), ...);
  };
  for (unsigned Left = 1 + Chance() % 32; Left; --Left) {
    const std::string Before(Data, Size);
    DisturbOneOf(Facts->Lists, Facts->Types, Facts->Fields, Facts->Parameters,
                 Facts->Callees, Facts->Globals, Facts->Operands,
                 Facts->Instructions, Facts->Locals, Facts->Functions,
                 Facts->Annotations);
    if (!facts::isValid(*Facts))
      llvm::copy(Before, Data);
  }
  return Size;
}

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  const llvm::StringRef File(Data, Size);
  const llvm::StringRef Bytes = File.substr(store::HeaderSize);
  store::decode<store::ProgramIndex>(Bytes);
  if (const auto Last = store::decode<parse::LastAnswer>(Bytes))
    store::decodeReport(Last->Result);

  if (const auto Facts = factsIn(File)) {
    facts::dump(*Facts, llvm::nulls());
    llvm::consumeError(analyse(Input{*Facts, ""}, {}).takeError());
  }
  return 0;
}
