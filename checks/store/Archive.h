//===- Archive.h - Plain structures as bytes, and back ----------*- C++ -*-===//
//
// Structures are taken apart field by field, so a new field is stored without
// anyone listing it. Flat tables are stored as they are and read in place: a
// StringRef or ArrayRef that is decoded points into the bytes.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_STORE_ARCHIVE_H
#define POOLTIDY_STORE_ARCHIVE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Alignment.h"
#include <ranges>
#include <string>
#include <vector>

namespace pooltidy::store {
namespace detail {

template <class T, template <class...> class Template>
constexpr bool IsA = false;
template <class... Arguments, template <class...> class Template>
constexpr bool IsA<Template<Arguments...>, Template> = true;

template <class T>
concept View = IsA<T, llvm::ArrayRef> || std::is_same_v<T, llvm::StringRef>;

struct Anything {
  template <class T> operator T() const;
};

template <class T, class... Fields> constexpr size_t countFields() {
  if constexpr (requires { T{Fields()..., Anything()}; })
    return countFields<T, Fields..., Anything>();
  else
    return sizeof...(Fields);
}

template <class T> void visitFields(T &Value, auto Visit) {
  constexpr size_t Count = countFields<std::remove_const_t<T>>();
#define POOLTIDY_FIELDS(N, ...)                                                \
  if constexpr (Count == N) {                                                  \
    auto &[__VA_ARGS__] = Value;                                               \
    Visit(__VA_ARGS__);                                                        \
  }
  POOLTIDY_FIELDS(1, A)
  POOLTIDY_FIELDS(2, A, B)
  POOLTIDY_FIELDS(3, A, B, C)
  POOLTIDY_FIELDS(4, A, B, C, D)
  POOLTIDY_FIELDS(5, A, B, C, D, E)
  POOLTIDY_FIELDS(6, A, B, C, D, E, F)
  POOLTIDY_FIELDS(7, A, B, C, D, E, F, G)
  POOLTIDY_FIELDS(8, A, B, C, D, E, F, G, H)
  POOLTIDY_FIELDS(9, A, B, C, D, E, F, G, H, I)
  POOLTIDY_FIELDS(10, A, B, C, D, E, F, G, H, I, J)
  POOLTIDY_FIELDS(11, A, B, C, D, E, F, G, H, I, J, K)
  POOLTIDY_FIELDS(12, A, B, C, D, E, F, G, H, I, J, K, L)
#undef POOLTIDY_FIELDS
  static_assert(Count >= 1 && Count <= 12);
}

} // namespace detail

/// Tables start at a multiple of this, as the bytes of an archive must.
constexpr llvm::Align TableAlignment = llvm::Align::Constant<8>();

class Writer {
public:
  std::string Bytes;

  template <class... Ts> void operator()(const Ts &...Values) {
    (write(Values), ...);
  }

private:
  template <class T> void write(const T &Value) {
    if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
      Bytes.append(reinterpret_cast<const char *>(&Value), sizeof Value);
    } else if constexpr (detail::View<T> || std::is_same_v<T, std::string>) {
      using Element = std::ranges::range_value_t<T>;
      static_assert(std::has_unique_object_representations_v<Element>);
      write(uint64_t(Value.size()));
      Bytes.resize(llvm::alignTo(Bytes.size(), TableAlignment));
      Bytes.append(llvm::StringRef(reinterpret_cast<const char *>(Value.data()),
                                   Value.size() * sizeof(Element)));
    } else if constexpr (detail::IsA<T, std::vector>) {
      write(uint64_t(Value.size()));
      for (const auto &Element : Value)
        write(Element);
    } else if constexpr (detail::IsA<T, std::pair>) {
      (*this)(Value.first, Value.second);
    } else {
      detail::visitFields(Value, std::ref(*this));
    }
  }
};

/// Never reads outside its bytes, whatever they are.
class Reader {
public:
  explicit Reader(llvm::StringRef Bytes)
      : Rest(Bytes),
        Failed(!llvm::isAddrAligned(TableAlignment, Bytes.data())) {}

  template <class... Ts> void operator()(Ts &...Values) { (read(Values), ...); }

  /// Whether all was read, and nothing is left.
  bool finished() const { return !Failed && Rest.empty(); }

private:
  llvm::StringRef take(uint64_t Count, size_t Each = 1) {
    Failed |= Count > Rest.size() / Each;
    const llvm::StringRef Taken = Rest.take_front(Failed ? 0 : Count * Each);
    Rest = Rest.drop_front(Taken.size());
    return Taken;
  }

  template <class T> T next() {
    T Value{};
    read(Value);
    return Value;
  }

  template <class T> void read(T &Value) {
    if constexpr (std::is_same_v<T, bool>) {
      Value = next<uint8_t>() != 0;
    } else if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
      llvm::copy(take(sizeof Value), reinterpret_cast<char *>(&Value));
    } else if constexpr (std::is_same_v<T, std::string>) {
      Value = next<llvm::StringRef>();
    } else if constexpr (detail::View<T>) {
      using Element = std::ranges::range_value_t<T>;
      const auto Count = next<uint64_t>();
      take(llvm::offsetToAlignedAddr(Rest.data(), TableAlignment));
      const llvm::StringRef Table = take(Count, sizeof(Element));
      if (!Failed)
        Value = T(reinterpret_cast<const Element *>(Table.data()), Count);
    } else if constexpr (detail::IsA<T, std::vector>) {
      for (auto Count = next<uint64_t>(); Count && !Failed; --Count)
        read(Value.emplace_back());
    } else if constexpr (detail::IsA<T, std::pair>) {
      (*this)(Value.first, Value.second);
    } else {
      detail::visitFields(Value, std::ref(*this));
    }
  }

  llvm::StringRef Rest;
  bool Failed;
};

template <class... Ts> std::string encode(const Ts &...Values) {
  Writer Out;
  Out(Values...);
  return std::move(Out.Bytes);
}

template <class T> std::optional<T> decode(llvm::StringRef Bytes) {
  std::optional<T> Value(std::in_place);
  Reader In(Bytes);
  In(*Value);
  if (!In.finished())
    Value.reset();
  return Value;
}

} // namespace pooltidy::store

#endif // POOLTIDY_STORE_ARCHIVE_H
