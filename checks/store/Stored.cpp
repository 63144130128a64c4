//===- Stored.cpp - Facts and reports in files ----------------------------===//
//
// A file is a header with a version and a checksum, then an archive.
//
//===----------------------------------------------------------------------===//

#include "store/Stored.h"
#include "facts/Validate.h"
#include "store/Archive.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace pooltidy::store {

Blob Blob::own(std::string Bytes) {
  auto Owner = std::make_shared<const std::string>(std::move(Bytes));
  return {*Owner, Owner};
}

static std::string header(Hash Version, Hash Checksum) {
  return "pooltidy" + encode(Version, Checksum);
}

Error writeFile(StringRef Path, Hash Version, StringRef Bytes) {
  const StringRef Folder = sys::path::parent_path(Path);
  if (const std::error_code Failed = sys::fs::create_directories(Folder))
    return createFileError(Folder, Failed);
  return writeToOutput(Path, [&](raw_ostream &Out) {
    Out << header(Version, hash(Bytes)) << Bytes;
    // A stream that is destroyed with an error pending ends the process.
    auto &File = static_cast<raw_fd_ostream &>(Out);
    File.flush();
    const std::error_code Failed = File.error();
    File.clear_error();
    return Failed ? createFileError(Path, Failed) : Error::success();
  });
}

std::optional<Blob> readFile(StringRef Path, Hash Version) {
  ErrorOr<std::unique_ptr<MemoryBuffer>> File = MemoryBuffer::getFile(
      Path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!File)
    return std::nullopt;
  const StringRef Whole = (*File)->getBuffer();
  const StringRef Bytes = Whole.substr(HeaderSize);
  if (!Whole.starts_with(header(Version, hash(Bytes))))
    return std::nullopt;
  return Blob{Bytes, std::move(*File)};
}

static void visitTables(auto &Facts, auto &Visit) {
  auto &[MainFile, Text, Strings, Lists, Types, Fields, Parameters, Callees,
         Globals, Operands, Instructions, Locals, Functions, Annotations,
         MacroCalls, Storage] = Facts;
  Visit(MainFile, Text, Strings, Lists, Types, Fields, Parameters, Callees,
        Globals, Operands, Instructions, Locals, Functions, Annotations,
        MacroCalls);
}

std::string encodeUnit(const facts::Unit &Facts) {
  Writer Out;
  visitTables(Facts, Out);
  return std::move(Out.Bytes);
}

std::optional<facts::Unit> decodeUnit(const Blob &Stored) {
  facts::Unit Facts;
  Reader In(Stored.Bytes);
  visitTables(Facts, In);
  if (!In.finished() || !facts::isValid(Facts))
    return std::nullopt;
  Facts.Storage = Stored.Owner;
  return Facts;
}

std::string encodeReport(const Report &Result) { return encode(Result); }

std::optional<Report> decodeReport(StringRef Bytes) {
  std::optional<Report> Result = decode<Report>(Bytes);
  const auto IsPool = [&](int I) { return size_t(I) < Result->Pools.size(); };
  if (Result && !all_of(Result->Uses, [&](const PoolUse &Use) {
        return IsPool(Use.To) &&
               (Use.From == PoolUse::Outside || IsPool(Use.From));
      }))
    Result.reset();
  return Result;
}

} // namespace pooltidy::store
