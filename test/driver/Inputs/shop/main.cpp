#include "pricing.h"

struct Config {
  int threads = 4;
};

static void serve(void *pricing) { static_cast<Pricing *>(pricing)->total(); }

int main() {
  Config config;
  Pool requests(config.threads);
  Pool spare(2);
  Pricing pricing(requests);
  requests.post(serve, &pricing);
  requests.drain();
}
