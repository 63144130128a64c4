// A small shop with three faults. Each line of input is one request's cookie.
#include "page.h"
#include "session.h"
#include "store.h"
#include <iostream>

struct Config {
  int request_threads = 4;
  int connections = 4;
};

int main() {
  Config config;
  Database database(config.connections);
  Store store(database);

  ThreadPool render_pool(1);
  PageRenderer pages(render_pool);
  ThreadPool request_pool(config.request_threads);

  for (int request = 0; request < 100; ++request) {
    std::string cookie;
    std::getline(std::cin, cookie);
    request_pool.submit([&store, cookie] {
      authenticate(cookie);
      store.place_order(current_user());
    });
  }

  auto page = render_pool.submit([&] { return pages.render("Welcome"); });
  std::cout << page.get() << '\n';
}
