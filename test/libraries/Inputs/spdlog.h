// Declares as much of spdlog 1.14 as the test uses.
#include <string>

namespace spdlog {
struct mdc {
  static void put(const std::string &, const std::string &);
  static std::string get(const std::string &);
  static void remove(const std::string &);
  static void clear();
};
template <class T> void info(const T &);
} // namespace spdlog
