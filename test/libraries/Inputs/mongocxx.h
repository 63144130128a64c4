// Declares as much of MongoDB's C++ driver as the test uses.
#include <cstddef>

namespace mongocxx {
namespace v_noabi {
struct uri {
  template <class Text> uri(Text);
};
struct pool {
  struct entry {
    entry(entry &&);
    ~entry();
    entry &operator=(std::nullptr_t);
  };
  explicit pool(const uri &);
  entry acquire();
};
} // namespace v_noabi
using v_noabi::pool;
using v_noabi::uri;
} // namespace mongocxx
